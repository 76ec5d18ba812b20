package subject

import (
	"os"
	"strings"
	"testing"
	"testing/fstest"
)

func TestRelativePathsAreAnchored(t *testing.T) {
	folder := t.TempDir()
	files := fstest.MapFS{"mine": {}, "my dir/cc": {}, "build/Main.class": {}, "lib/a.jar": {}, "cc.py": {}, "out.s": {}, "cat": {}, "a.sy": {}, "in.sy": {}, "llvm_ir.txt": {}}
	if err := os.CopyFS(folder, files); err != nil {
		t.Fatal(err)
	}
	t.Chdir(folder)
	for command, want := range map[string]string{
		"mine build {src} {out}":                     "@mine build {src} {out}",
		"./mine {src}>out.s&&cat out.s":              "@./mine {src}>out.s&&cat out.s",
		`'my dir/cc' "my dir/cc" my\ dir/cc`:         `@'my dir/cc' @"my dir/cc" @my\ dir/cc`,
		"python3 cc.py /bin/sh absent.py":            "python3 @cc.py /bin/sh absent.py",
		"cp {src} a.sy; ./mine a.sy; mv out.s {out}": "cp {src} a.sy; @./mine a.sy; mv out.s {out}",
		"./mine in.sy && cat llvm_ir.txt":            "@./mine in.sy && cat llvm_ir.txt",
		"sh mine":                                    "sh @mine",
		"java -cp 'build:lib/*' Main":                "java -cp @build:@'lib/*' Main",
		"HOME=./lib cc --rt=lib/a.jar -I.":           "HOME=@./lib cc --rt=@lib/a.jar -I@.",
		"sed 's/a/b/' {src} | ./mine":                "sed 's/a/b/' {src} | @./mine",
	} {
		if got := strings.ReplaceAll(anchored(command, "./in.sy", ""), `"$`+folderVariable+`"/`, "@"); got != want {
			t.Errorf("%s became %s, want %s", command, got, want)
		}
	}
}
