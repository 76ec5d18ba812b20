"""sysy_corpus_repository: a corpus from a folder or archive that has no BUILD files."""

load(":dialect.bzl", "DIALECTS", "dialect")
load(":file_kinds.bzl", "SOURCE_EXTENSIONS", "in_any_case")
load(":repository.bzl", "apparent_name", "keyword_arguments", "list_folder", "outside_path")
load(":stated_layout.bzl", "parse_layout", "source_globs")

visibility("//...")

_BUILD = """\
load({rules}, "sysy_corpus")

sysy_corpus(
    name = {name},
    srcs = glob({srcs}, exclude = {exclude}, allow_empty = True),
    visibility = ["//visibility:public"],
    {attributes},
)
"""

_DEFAULT_SRCS = ["**/*" + extension for extension in in_any_case(SOURCE_EXTENSIONS) if extension != ".C"]

_BAZEL_FILES = ["BUILD", "BUILD.bazel", "MODULE.bazel", "REPO.bazel", "WORKSPACE", "WORKSPACE.bazel"]

def _fetch(repository_ctx):
    attr = repository_ctx.attr
    if bool(attr.path) == bool(attr.urls):
        fail("set exactly one of path and urls")
    if attr.urls:
        if not attr.sha256:
            fail("urls needs sha256, so that every machine tests the same cases")
        repository_ctx.download_and_extract(attr.urls, "", attr.sha256, stripPrefix = attr.strip_prefix)
        return
    folder = outside_path(repository_ctx, attr.path)
    if not folder.is_dir:
        fail("%s is not a folder" % folder)
    for entry in list_folder(repository_ctx, folder):
        if entry.basename not in _BAZEL_FILES and not entry.basename.startswith((".", "bazel-")):
            repository_ctx.symlink(entry, entry.basename)

def _sysy_corpus_repository_impl(repository_ctx):
    attr = repository_ctx.attr
    _fetch(repository_ctx)
    overrides = {pattern: {"must_fail": True, "std": dialect(attr.std, attr.copts) or "sysy2022"} for pattern in attr.must_fail}
    for pattern, reason in attr.known_failures.items():
        overrides.setdefault(pattern, {})["known_failure"] = reason
    repository_ctx.file("BUILD.bazel", _BUILD.format(
        rules = repr(str(Label("//rules:defs.bzl"))),
        name = repr(apparent_name(repository_ctx)),
        srcs = repr(attr.srcs + (source_globs(parse_layout(attr.inputs, attr.outputs)) if attr.srcs == _DEFAULT_SRCS else [])),
        exclude = repr(attr.exclude),
        attributes = keyword_arguments({
            "batches": attr.batches,
            "comparator": str(attr.comparator) if attr.comparator else None,
            "compiler": str(attr.compiler) if attr.compiler else None,
            "copts": attr.copts,
            "exit_code": attr.exit_code,
            "inputs": attr.inputs,
            "outputs": attr.outputs,
            "overrides": overrides,
            "std": attr.std,
            "time_limit": attr.time_limit,
        }),
    ))

sysy_corpus_repository = repository_rule(
    _sysy_corpus_repository_impl,
    doc = "Makes a folder or archive that has no BUILD files the corpus `@NAME`.",
    attrs = {
        "batches": attr.int(doc = "As in `sysy_corpus`."),
        "comparator": attr.label(doc = "As in `sysy_test`. It must have public visibility."),
        "compiler": attr.label(doc = "As in `sysy_test`. It must have public visibility."),
        "copts": attr.string_list(doc = "As in `sysy_test`."),
        "exclude": attr.string_list(
            doc = "`glob` patterns for sources that are no cases. By default, copies of `sylib.c`.",
            default = ["**/sylib.c"],
        ),
        "exit_code": attr.bool(doc = "As in `sysy_test`.", default = True),
        "inputs": attr.string_dict(doc = "As in `sysy_corpus`."),
        "known_failures": attr.string_dict(doc = "Why cases fail today, by path or `glob` pattern."),
        "must_fail": attr.string_list(doc = "Paths or `glob` patterns of cases that must be rejected. They are read in the dialect `std`, or without one in `sysy2022`."),
        "outputs": attr.string_dict(doc = "As in `sysy_corpus`."),
        "path": attr.string(doc = "The folder: absolute, or relative to the workspace. Changes to it are seen at the next build."),
        "sha256": attr.string(doc = "The archive's checksum."),
        "srcs": attr.string_list(
            doc = "`glob` patterns for the cases. By default, every `.sy`, `.sysy` and `.c` file, the first two in any case, and the sources that `inputs` and `outputs` name.",
            default = _DEFAULT_SRCS,
        ),
        "std": attr.string(doc = "As in `sysy_test`.", values = DIALECTS),
        "strip_prefix": attr.string(doc = "The folder within the archive that holds the cases."),
        "time_limit": attr.int(doc = "As in `sysy_test`."),
        "urls": attr.string_list(doc = "Addresses of the archive, in place of `path`."),
    },
)
