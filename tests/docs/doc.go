// Package docs checks the manual: its reference against the docstrings, its
// links and its examples, and the files that its installation page describes.
package docs
