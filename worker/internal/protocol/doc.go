// Package protocol holds the messages of Bazel's worker protocol.
package protocol

//go:generate sh -c "protoc --plugin=protoc-gen-go=$(go tool -n protoc-gen-go) --go_out=paths=source_relative:. protocol.proto"
