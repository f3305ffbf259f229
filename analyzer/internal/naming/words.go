// Package naming holds every guess that the analysis makes from a word. A word may say the three things that only
// names can: scope, secret and version. Otherwise it only stands in for code that is not in view.
package naming

import (
	"strings"
	"unicode"
)

// A wordSet is a set of lower-case words. A phrase is written without its spaces, as in "apikey".
type wordSet map[string]bool

func words(list string) wordSet {
	set := wordSet{}
	for word := range strings.FieldsSeq(list) {
		set[word] = true
	}
	return set
}

// first returns the first word, or phrase of two, that is in the set; or "".
func (s wordSet) first(words []string) string {
	for i, word := range words {
		if s[word] {
			return word
		}
		if i > 0 && s[words[i-1]+word] {
			return words[i-1] + word
		}
	}
	return ""
}

func (s wordSet) in(words []string) bool { return s.first(words) != "" }

// ends reports whether the last word or phrase is in the set. That is what a name is a name of.
func (s wordSet) ends(words []string) bool {
	n := len(words)
	return n > 0 && s[words[n-1]] || n > 1 && s[words[n-2]+words[n-1]]
}

func (s wordSet) starts(words []string) bool { return len(words) > 0 && s[words[0]] }

// Split returns the words of a name or a key in lower case: "userIDs" and "user_ids" both give "user", "ids".
func Split(text string) []string {
	var all []string
	for run := range strings.FieldsFuncSeq(text, func(r rune) bool { return !unicode.IsLetter(r) }) {
		letters, start := []rune(run), 0
		for i := 1; i <= len(letters); i++ {
			if i == len(letters) || startsWord(letters, i) {
				all, start = append(all, strings.ToLower(string(letters[start:i]))), i
			}
		}
	}
	return all
}

func startsWord(letters []rune, i int) bool {
	if !unicode.IsUpper(letters[i]) {
		return false
	}
	endsAcronym := i+1 < len(letters) && unicode.IsLower(letters[i+1])
	isPlural := endsAcronym && letters[i+1] == 's' && (i+2 == len(letters) || unicode.IsUpper(letters[i+2]))
	return !unicode.IsUpper(letters[i-1]) || endsAcronym && !isPlural
}
