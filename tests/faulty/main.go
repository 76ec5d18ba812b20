// Command faulty is our compiler with one classic fault, for sysy fuzz to find.
//
//	faulty SYSY FAULT SOURCE ASSEMBLY
package main

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"slices"
)

// A fault changes the text of a program at one stage. It may instead panic, reject the program or hang.
type fault struct {
	name   string
	stage  stage
	change func(text string) string
}

// A stage is a form of a program, with the flags that make it from the source.
type stage struct {
	extension string
	flags     []string
}

var (
	source    = stage{extension: ".sy"}
	plainIR   = stage{".ll", []string{"-O0", "-emit-llvm"}}
	ssaIR     = stage{".ll", []string{"-passes=mem2reg", "-emit-llvm"}}
	plainCode = stage{".s", []string{"-O0", "-S"}}
	fastCode  = stage{".s", []string{"-O1", "-S"}}
)

var faults = slices.Concat(sourceFaults, irFaults, assemblyFaults)

func main() {
	if err := run(os.Args[1:]); err != nil {
		reject(err.Error())
	}
}

func reject(message string) {
	fmt.Fprintln(os.Stderr, message)
	os.Exit(1)
}

func run(args []string) error {
	if len(args) != 4 {
		return errors.New("usage: faulty SYSY FAULT SOURCE ASSEMBLY")
	}
	i := slices.IndexFunc(faults, func(f fault) bool { return f.name == args[1] })
	if i < 0 {
		return fmt.Errorf("there is no fault %q", args[1])
	}
	f, output := faults[i], args[3]
	compile := func(flags ...string) ([]byte, error) {
		command := exec.Command(args[0], append(flags, "-w")...)
		command.Stderr = os.Stderr
		return command.Output()
	}
	text, err := os.ReadFile(args[2])
	if f.stage.flags != nil {
		text, err = compile(append(f.stage.flags, args[2], "-o", "-")...)
	}
	if err != nil {
		return err
	}
	if f.stage.extension == ".s" { // The patterns have a space after a mnemonic.
		text = regexp.MustCompile(`(\S)\t`).ReplaceAll(text, []byte("$1 "))
	}
	changed := []byte(f.change(string(text)))
	if f.stage.extension == ".s" {
		return os.WriteFile(output, changed, 0o666)
	}
	path := output + f.stage.extension
	defer os.Remove(path)
	if err := os.WriteFile(path, changed, 0o666); err != nil {
		return err
	}
	_, err = compile("-O0", "-S", path, "-o", output)
	return err
}

// replace changes each match of a pattern to a template.
func replace(pattern, template string) func(string) string {
	return func(text string) string { return regexp.MustCompile(pattern).ReplaceAllString(text, template) }
}

// rewrite changes each match of a pattern by a function of its groups.
func rewrite(pattern string, change func(groups []string) string) func(string) string {
	return func(text string) string {
		re := regexp.MustCompile(pattern)
		return re.ReplaceAllStringFunc(text, func(match string) string { return change(re.FindStringSubmatch(match)) })
	}
}

// failOn calls fail for a text that has a pattern.
func failOn(pattern string, fail func()) func(string) string {
	return func(text string) string {
		if regexp.MustCompile(pattern).MatchString(text) {
			fail()
		}
		return text
	}
}
