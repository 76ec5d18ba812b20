package driver

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/rules-sysy/rules_sysy/internal/fault"
)

// stage runs one step of the job, under a name for -time-passes and for internal errors.
func (j *job) stage(name string, work func() error) error {
	if err := j.ctx.Err(); err != nil {
		return err
	}
	if j.TimePasses {
		defer func(start time.Time) { j.times.add(name, time.Since(start)) }(time.Now())
	}
	return fault.Guard("the "+name, "", work)
}

type timing struct {
	name  string
	runs  int
	total time.Duration
}

type timings []timing

func (t *timings) add(name string, elapsed time.Duration) {
	i := slices.IndexFunc(*t, func(row timing) bool { return row.name == name })
	if i < 0 {
		i, *t = len(*t), append(*t, timing{name: name})
	}
	(*t)[i].runs++
	(*t)[i].total += elapsed
}

func (t *timings) print(out *strings.Builder) {
	slices.SortStableFunc(*t, func(a, b timing) int { return cmp.Compare(b.total, a.total) })
	for _, row := range *t {
		fmt.Fprintf(out, "%10.3f ms %6d x  %s\n", row.total.Seconds()*1000, row.runs, row.name)
	}
}
