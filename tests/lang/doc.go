// Package lang tests the language from outside, through the sysy command.
// In testdata, core holds SysY2022 cases, extensions holds cases that need more,
// and rejected holds programs with one error, which their first line places.
package lang
