package limits

import (
	"os/exec"
	"path/filepath"
	"syscall"
	"testing"
	"time"

	"github.com/rules-sysy/rules_sysy/internal/tooltest"
)

// measure runs sysy as a process on each file, and reports the processor time and the peak memory of the worst.
func measure(b *testing.B, sources ...string) {
	sysy, output := tooltest.Sysy(b), filepath.Join(b.TempDir(), "out")
	var worst time.Duration
	var peakKiB int64
	for b.Loop() {
		for _, source := range sources {
			command := exec.Command(sysy, "-w", source, "-o", output)
			if text, err := command.CombinedOutput(); err != nil && command.ProcessState.ExitCode() != 1 {
				b.Fatalf("%s: %v\n%.600s", source, err, text)
			}
			state := command.ProcessState
			worst, peakKiB = max(worst, state.UserTime()+state.SystemTime()), max(peakKiB, state.SysUsage().(*syscall.Rusage).Maxrss)
		}
	}
	b.ReportMetric(worst.Seconds(), "cpu-s")
	b.ReportMetric(float64(peakKiB>>10), "peak-MiB")
}

func BenchmarkShapes(b *testing.B) {
	for _, shape := range shapes {
		b.Run(shape.name+"/small", func(b *testing.B) { measure(b, write(b, shape.text(shape.size))) })
		b.Run(shape.name+"/large", func(b *testing.B) { measure(b, write(b, shape.text(10*shape.size))) })
	}
}

func BenchmarkPublicCases(b *testing.B) { measure(b, publicCases(b)...) }

// This comes last: its sources are huge, and a child's peak memory starts from its parent's.
func BenchmarkExtremes(b *testing.B) {
	for _, c := range extremes {
		b.Run(c.name, func(b *testing.B) { measure(b, write(b, c.text())) })
	}
}
