"""Repository rules, for `use_repo_rule` in MODULE.bazel. See docs/rules.md."""

load("//rules/private:corpus_repository.bzl", _sysy_corpus_repository = "sysy_corpus_repository")
load("//rules/private:local_tool.bzl", _sysy_local_tool = "sysy_local_tool")

visibility("public")

sysy_corpus_repository = _sysy_corpus_repository
sysy_local_tool = _sysy_local_tool
