version: "2"
linters:
  default: standard
  enable:
    - misspell
    - nolintlint
    - revive
    - unconvert
  exclusions:
    presets:
      - std-error-handling
  settings:
    misspell:
      ignore-rules:
        - rela # An ELF relocation with an addend.
    staticcheck:
      # The defaults, less the QF checks, which are an editor's offers and not findings.
      checks: [all, -QF*, -ST1000, -ST1003, -ST1016, -ST1020, -ST1021, -ST1022]
    revive:
      rules:
        - name: context-as-argument
        - name: error-naming
        - name: error-return
        - name: error-strings
        - name: errorf
        - name: increment-decrement
        - name: package-comments
        - name: range
        - name: receiver-naming
        - name: superfluous-else
        - name: unreachable-code
        - name: var-declaration
formatters:
  enable:
    - gofmt
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
