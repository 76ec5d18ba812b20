package isa

import (
	"fmt"
	"strings"
)

// Arch is a set of extensions.
type Arch uint16

// The extensions, and the default target.
const (
	ExtI Arch = 1 << iota
	ExtM
	ExtA
	ExtF
	ExtD
	ExtC
	ExtZba
	ExtZbb

	RV64GC = ExtI | ExtM | ExtA | ExtF | ExtD | ExtC
)

// extensions is in canonical order, with the versions that binutils 2.40 writes.
var extensions = [...]struct {
	name, version string
	set, implied  Arch
}{
	{"i", "2p1", ExtI, 0}, {"m", "2p0", ExtM, 0}, {"a", "2p1", ExtA, 0},
	{"f", "2p2", ExtF, 0}, {"d", "2p2", ExtD, ExtF}, {"c", "2p0", ExtC, 0},
	{"zicsr", "2p0", 0, 0}, {"zifencei", "2p0", 0, 0},
	// Compilers also name these parts of M, A and C, beside the whole.
	{"zmmul", "", 0, 0}, {"zaamo", "", 0, 0}, {"zalrsc", "", 0, 0}, {"zca", "", 0, 0}, {"zcd", "", 0, 0},
	{"zba", "1p0", ExtZba, 0}, {"zbb", "1p0", ExtZbb, 0},
}

// Has reports whether a includes all of want.
func (a Arch) Has(want Arch) bool { return a&want == want }

// Zba reports whether the address generation instructions are available.
func (a Arch) Zba() bool { return a.Has(ExtZba) }

// Zbb reports whether the basic bit manipulation instructions are available.
func (a Arch) Zbb() bool { return a.Has(ExtZbb) }

// ParseArch reads a -march value such as rv64gc_zba_zbb, with or without version numbers.
func ParseArch(text string) (Arch, error) { return parseArch(text, findExtension) }

// ParseNamedArch reads the architecture that assembly or an object names. That may have
// extensions whose instructions the table lacks, which does no harm until one is used.
func ParseNamedArch(text string) (Arch, error) {
	return parseArch(text, func(name string) (Arch, bool) {
		own, implied := NamedExtension(name)
		return own | implied, true
	})
}

func parseArch(text string, lookUp func(name string) (Arch, bool)) (Arch, error) {
	rest, ok := strings.CutPrefix(text, "rv64")
	if !ok || rest == "" || rest[0] != 'i' && rest[0] != 'g' {
		return 0, fmt.Errorf("unsupported architecture %q: expected one like rv64gc or rv64gc_zba_zbb", text)
	}
	var arch Arch
	for rest != "" {
		length := 1
		if strings.IndexByte("zsx", rest[0]) >= 0 {
			length = strings.IndexByte(rest+"_", '_')
		}
		name := trimVersion(rest[:length])
		set, ok := lookUp(name)
		if !ok {
			return 0, fmt.Errorf("unsupported extension %q in architecture %q", name, text)
		}
		arch |= set
		rest = strings.TrimLeft(skipVersion(rest[length:]), "_")
	}
	return arch, nil
}

const digits = "0123456789"

// skipVersion drops a version such as 2p1 from the start of text.
func skipVersion(text string) string {
	rest := strings.TrimLeft(text, digits)
	if rest != text && strings.HasPrefix(rest, "p") {
		return strings.TrimLeft(rest[1:], digits)
	}
	return rest
}

// trimVersion drops a version from the end of an extension's name.
func trimVersion(name string) string {
	rest := strings.TrimRight(name, digits)
	if major, ok := strings.CutSuffix(rest, "p"); ok && rest != name && strings.TrimRight(major, digits) != major {
		return strings.TrimRight(major, digits)
	}
	return rest
}

// findExtension returns the extension called name, with those it implies.
func findExtension(name string) (Arch, bool) {
	if name == "g" {
		return RV64GC &^ ExtC, true
	}
	for _, extension := range extensions {
		if extension.name == name {
			return extension.set | extension.implied, true
		}
	}
	return 0, false
}

// NamedExtension returns what the table has of any extension, and of those that it implies.
func NamedExtension(name string) (own, implied Arch) {
	switch name = trimVersion(name); name {
	case "b":
		return ExtZba | ExtZbb, 0
	case "d":
		return ExtD, ExtF
	case "q", "v", "zve64d":
		return 0, ExtF | ExtD
	case "zfh", "zfhmin", "zfa", "zve32f", "zve64f":
		return 0, ExtF
	case "zmmul":
		return 0, ExtM
	}
	own, _ = findExtension(name)
	return own, 0
}

// Names lists the extensions in a.
func (a Arch) Names() []string {
	var names []string
	for _, extension := range extensions {
		if a&extension.set != 0 {
			names = append(names, extension.name)
		}
	}
	return names
}

// String returns a as a -march value.
func (a Arch) String() string {
	text := "rv64"
	for _, name := range a.Names() {
		if len(name) > 1 {
			text += "_"
		}
		text += name
	}
	return strings.Replace(text, "imafd", "g", 1)
}

// Attribute returns a in the versioned form that ELF attributes hold.
func (a Arch) Attribute() string {
	var parts []string
	for _, extension := range extensions {
		if a.Has(extension.set) && extension.version != "" {
			parts = append(parts, extension.name+extension.version)
		}
	}
	return "rv64" + strings.Join(parts, "_")
}
