package skeleton

import "bytes"

const space = " \t\r\n"

// strip returns src without comments, and with nothing between the braces of function bodies and composite literals.
// It works on bytes, since parsing what is dropped would cost more than checking what is left.
// Lines do not keep their numbers.
func strip(src []byte) []byte {
	out := make([]byte, 0, len(src)/8)
	counted := false // the next literal's elements give the length of its type, as in [...]int{1, 2}
	copied := 0
	for i := 0; i < len(src); {
		switch src[i] {
		case '"', '\'', '`':
			i = endOfLiteral(src, i)
		case '/':
			end := endOfComment(src, i)
			if end > i+1 {
				out = blank(append(out, src[copied:i]...), src[i:end])
				copied = end
			}
			i = end
		case '.':
			if bytes.HasPrefix(src[i:], []byte("...")) {
				out = append(out, src[copied:i]...)
				copied = i
				counted = counted || bytes.HasSuffix(bytes.TrimRight(out, space), []byte("["))
			}
			i++
		case '{':
			out = append(out, src[copied:i]...)
			copied = i
			i++
			switch {
			case opensType(out):
			case counted:
				counted = false
			default:
				out = append(out, '{')
				i = closingBrace(src, i)
				copied = i
			}
		default:
			i++
		}
	}
	return append(out, src[copied:]...)
}

// blank appends what a comment counts as: one that spans lines ends a statement, as a line break does.
// A comment on a line of its own leaves nothing, so that adding one changes no skeleton.
func blank(out, comment []byte) []byte {
	if bytes.IndexByte(comment, '\n') < 0 {
		return append(out, ' ')
	}
	return append(bytes.TrimRight(out, space), '\n')
}

// opensType reports whether a brace after this text opens a struct or interface type.
func opensType(before []byte) bool {
	before = bytes.TrimRight(before, space)
	start := len(before)
	for start > 0 && inWord(before[start-1]) {
		start--
	}
	word := string(before[start:])
	return word == "struct" || word == "interface"
}

func inWord(b byte) bool {
	return 'a' <= b && b <= 'z' || 'A' <= b && b <= 'Z' || '0' <= b && b <= '9' || b == '_' || b >= 0x80
}

// matters marks the bytes that closingBrace has to look at.
var matters = [256]bool{'{': true, '}': true, '"': true, '\'': true, '`': true, '/': true}

// closingBrace returns the offset of the brace that closes the one before i, or len(src).
func closingBrace(src []byte, i int) int {
	for depth := 1; i < len(src); {
		if !matters[src[i]] {
			i++
			continue
		}
		switch src[i] {
		case '{':
			depth++
			i++
		case '}':
			if depth--; depth == 0 {
				return i
			}
			i++
		case '/':
			i = endOfComment(src, i)
		default:
			i = endOfLiteral(src, i)
		}
	}
	return len(src)
}

// endOfLiteral returns the offset after the string or rune that starts at i.
func endOfLiteral(src []byte, i int) int {
	quote := src[i]
	if quote == '`' {
		return after(src, i+1, "`")
	}
	for i++; i < len(src); i++ {
		switch src[i] {
		case '\\':
			i++
		case quote, '\n':
			return i + 1
		}
	}
	return len(src)
}

// endOfComment returns the offset after the comment that starts at i, or after the slash if it starts none.
func endOfComment(src []byte, i int) int {
	switch {
	case bytes.HasPrefix(src[i:], []byte("//")):
		return after(src, i+2, "\n")
	case bytes.HasPrefix(src[i:], []byte("/*")):
		return after(src, i+2, "*/")
	}
	return i + 1
}

func after(src []byte, from int, end string) int {
	if n := bytes.Index(src[from:], []byte(end)); n >= 0 {
		return from + n + len(end)
	}
	return len(src)
}
