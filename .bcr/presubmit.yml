# The registry's machines have no qemu, so the examples are built and not run.
bcr_test_module:
  module_path: examples
  matrix:
    platform: [debian11, macos_arm64, ubuntu2404]
    bazel: [7.x, 9.x]
  tasks:
    build_examples:
      name: Build the examples
      platform: ${{ platform }}
      bazel: ${{ bazel }}
      build_targets: ["//..."]
