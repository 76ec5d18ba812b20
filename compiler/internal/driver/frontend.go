package driver

import (
	"bytes"

	"github.com/rules-sysy/rules_sysy/compiler/internal/cli"
	"github.com/rules-sysy/rules_sysy/compiler/internal/frontend"
	"github.com/rules-sysy/rules_sysy/compiler/internal/library"
	"github.com/rules-sysy/rules_sysy/internal/lang/source"
)

// libraries is what the library inputs hold.
type libraries struct {
	imports []*library.Interface
	modules []*library.Module // each library once, even if several inputs name it
}

func (j *job) readLibraries() (libraries, error) {
	var found libraries
	linkedFrom := map[string][]byte{}
	for _, input := range j.Inputs {
		if input.Kind < cli.LibraryInterface {
			continue
		}
		data, err := j.files.ReadFile(input.Path)
		if err != nil {
			return found, err
		}
		if input.Kind == cli.LibraryInterface {
			imported, err := library.ReadInterface(input.Path, data, j.cache)
			if err != nil {
				return found, err
			}
			found.imports = append(found.imports, imported)
			continue
		}
		module, err := library.ReadModule(input.Path, data, j.cache)
		if err != nil {
			return found, err
		}
		if input.Kind == cli.LibraryModule {
			found.imports = append(found.imports, module.Interface)
		}
		name := module.Interface.Name
		if earlier, seen := linkedFrom[name]; !seen {
			linkedFrom[name], found.modules = data, append(found.modules, module)
			j.files.quotes = append(j.files.quotes, module.Quotes...)
		} else if !bytes.Equal(earlier, data) {
			return found, source.Diagnostics{source.Errorf(input.Path, "another input holds a different library named %s", name)}
		}
	}
	return found, nil
}

func (j *job) request() frontend.Request {
	return frontend.Request{
		Sources:     j.Paths(cli.SysYSource),
		ReadFile:    j.files.ReadFile,
		IncludeDirs: j.IncludeDirs,
		Defines:     j.Defines,
		Dialect:     j.Dialect,
		Target:      j.Target,
		Headers:     j.Headers,
		Library:     j.Library,
		Coverage:    j.Coverage != "",
		Cache:       j.cache,
	}
}

// note keeps a stage's warnings for the report, or returns them with its errors.
func (j *job) note(diagnostics source.Diagnostics) error {
	if diagnostics.HasErrors() {
		return diagnostics
	}
	j.diagnostics = append(j.diagnostics, diagnostics...)
	return j.ctx.Err()
}

// compileSources compiles the SysY inputs. keep lists the names that other inputs mention.
func (j *job) compileSources(imports []*library.Interface, keep []string) (unit *frontend.Unit, err error) {
	request := j.request()
	request.Imports, request.Keep = imports, keep
	err = j.stage("front end", func() error {
		var diagnostics source.Diagnostics
		unit, diagnostics = frontend.Compile(j.ctx, request)
		return j.note(diagnostics)
	})
	return unit, err
}

func (j *job) preprocess() error {
	text, diagnostics := frontend.Preprocess(j.ctx, j.request())
	j.emit(j.Output, text)
	return j.note(diagnostics)
}

func (j *job) buildLibrary() error {
	dependencies, err := j.readLibraries()
	if err != nil {
		return err
	}
	unit, err := j.compileSources(dependencies.imports, nil)
	if err != nil {
		return err
	}
	module := library.Module{Interface: unit.Interface, IR: unit.Module, Coverage: unit.Coverage, Quotes: j.files.quoteAssembly(unit.Module)}
	j.emit(j.Output, module.Encode())
	j.emit(j.Interface, unit.Interface.Encode())
	j.emit(j.Coverage, unit.Coverage.Encode())
	return nil
}
