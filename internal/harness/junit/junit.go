// Package junit writes the result of one test case as JUnit XML.
package junit

import (
	"encoding/xml"
	"fmt"
	"os"
	"time"
)

// Case is one test's result. Its texts may hold any bytes.
type Case struct {
	Suite, Name string
	Duration    time.Duration
	Failure     string // The kind of failure, or "".
	Skipped     string // Why the case does not count, or "".
	Log         string
}

type message struct {
	Message string `xml:"message,attr"`
	Text    string `xml:",chardata"`
}

type suite struct {
	Name     string `xml:"name,attr"`
	Tests    int    `xml:"tests,attr"`
	Failures int    `xml:"failures,attr"`
	Errors   int    `xml:"errors,attr"`
	Skipped  int    `xml:"skipped,attr"`
	Time     string `xml:"time,attr"`
	Case     struct {
		Name    string   `xml:"name,attr"`
		Class   string   `xml:"classname,attr"`
		Time    string   `xml:"time,attr"`
		Failure *message `xml:"failure"`
		Skipped *message `xml:"skipped"`
		Log     string   `xml:"system-out"`
	} `xml:"testcase"`
}

// Write writes the report to path.
func (c Case) Write(path string) error {
	s := suite{Name: c.Suite, Tests: 1, Time: fmt.Sprintf("%.3f", c.Duration.Seconds())}
	s.Case.Name, s.Case.Class, s.Case.Time, s.Case.Log = c.Name, c.Suite, s.Time, c.Log
	if c.Failure != "" {
		s.Failures, s.Case.Failure = 1, &message{c.Failure, c.Log}
	} else if c.Skipped != "" {
		s.Skipped, s.Case.Skipped = 1, &message{Message: c.Skipped}
	}
	text, err := xml.MarshalIndent(struct {
		XMLName xml.Name `xml:"testsuites"`
		Suite   suite    `xml:"testsuite"`
	}{Suite: s}, "", "  ")
	if err != nil {
		return err
	}
	return os.WriteFile(path, []byte(xml.Header+string(text)+"\n"), 0o666)
}
