// Package junit writes the results of a test's cases as JUnit XML.
package junit

import (
	"encoding/xml"
	"fmt"
	"os"
	"time"
)

// Case is one case's result. Its texts may hold any bytes.
type Case struct {
	Name     string
	Duration time.Duration
	Failure  string // The kind of failure, or "".
	Skipped  string // Why the case does not count, or "".
	Log      string
}

type message struct {
	Message string `xml:"message,attr"`
	Text    string `xml:",chardata"`
}

type testCase struct {
	Name    string   `xml:"name,attr"`
	Class   string   `xml:"classname,attr"`
	Time    string   `xml:"time,attr"`
	Failure *message `xml:"failure"`
	Skipped *message `xml:"skipped"`
	Log     string   `xml:"system-out"`
}

type suite struct {
	Name     string     `xml:"name,attr"`
	Tests    int        `xml:"tests,attr"`
	Failures int        `xml:"failures,attr"`
	Errors   int        `xml:"errors,attr"`
	Skipped  int        `xml:"skipped,attr"`
	Time     string     `xml:"time,attr"`
	Cases    []testCase `xml:"testcase"`
}

// Write writes the suite of that name to path.
func Write(path, name string, cases []Case) error {
	s := suite{Name: name, Tests: len(cases)}
	var total time.Duration
	for _, c := range cases {
		written := testCase{Name: c.Name, Class: name, Time: seconds(c.Duration), Log: c.Log}
		if c.Failure != "" {
			s.Failures++
			written.Failure = &message{c.Failure, c.Log}
		} else if c.Skipped != "" {
			s.Skipped++
			written.Skipped = &message{Message: c.Skipped}
		}
		s.Cases = append(s.Cases, written)
		total += c.Duration
	}
	s.Time = seconds(total)
	text, err := xml.MarshalIndent(struct {
		XMLName xml.Name `xml:"testsuites"`
		Suite   suite    `xml:"testsuite"`
	}{Suite: s}, "", "  ")
	if err != nil {
		return err
	}
	return os.WriteFile(path, []byte(xml.Header+string(text)+"\n"), 0o666)
}

func seconds(duration time.Duration) string { return fmt.Sprintf("%.3f", duration.Seconds()) }
