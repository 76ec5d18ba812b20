repos:
  - repo: local
    hooks:
      - id: lint
        name: tools/check lint
        entry: tools/check lint
        language: script
        pass_filenames: false
