package pass

import "fmt"

// Constraint says that First must never run once Second has. Either may be absent from a pipeline.
type Constraint struct {
	First, Second *Pass
	Reason        string
}

// CheckOrder returns an error for the first constraint that some run of the pipeline can break.
func CheckOrder(pipeline Step, constraints []Constraint) error {
	runs := appendRuns(nil, pipeline)
	for _, c := range constraints {
		forbidden := false
		for _, name := range runs {
			if forbidden && name == c.First.Name {
				return fmt.Errorf("pass %s must not follow %s: %s", c.First.Name, c.Second.Name, c.Reason)
			}
			forbidden = forbidden || name == c.Second.Name
		}
	}
	return nil
}

// appendRuns lists the passes in the order that step may run them. What may repeat is listed twice.
func appendRuns(runs []string, step Step) []string {
	switch step := step.(type) {
	case *Group:
		for range min(step.Rounds, 2) {
			for _, inner := range step.Steps {
				runs = appendRuns(runs, inner)
			}
		}
	case *Pass:
		for _, form := range step.Requires {
			runs = appendRuns(runs, form)
		}
		runs = append(runs, step.Name)
		if step.nested != nil {
			runs = append(appendRuns(appendRuns(runs, step.nested), step.nested), step.Name)
		}
	}
	return runs
}
