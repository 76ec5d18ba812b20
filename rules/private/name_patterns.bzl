"""Patterns of names, such as `input{n}.txt`. A placeholder stands for one or more characters other than a slash."""

visibility("//...")

def parse_pattern(text):
    """Splits a pattern at its placeholders.

    Args:
      text: The pattern.

    Returns:
      A struct of the placeholders' `names`, and the `literals` before, between and after them; or None if a brace is amiss.
    """
    pieces = text.split("{")
    names, literals = [], pieces[:1]
    for piece in pieces[1:]:
        name, brace, literal = piece.partition("}")
        if not brace or not name.replace("_", "a").isalnum():
            return None
        names.append(name)
        literals.append(literal)
    return None if "}" in "".join(literals) else struct(literals = literals, names = names)

def fill_pattern(pattern, values):
    """Returns a pattern's text with a value in the place of each placeholder."""
    return pattern.literals[0] + "".join([values[name] + pattern.literals[i + 1] for i, name in enumerate(pattern.names)])

def glob_of(path):
    """Returns a `glob` pattern that matches a path. It has a star for each run of characters that a pattern cannot spell."""
    pieces = path.replace("?", "*").replace("(", "*").replace(")", "*").split("*")
    return "*".join([piece for i, piece in enumerate(pieces) if piece or i in (0, len(pieces) - 1)])

def pattern_glob(pattern):
    """Returns a `glob` pattern that matches all that a pattern does."""
    return glob_of("*".join(pattern.literals))

def match_pattern(pattern, text):
    """Finds every way in which a pattern matches.

    Args:
      pattern: From parse_pattern.
      text: A text with as many slashes as the pattern.

    Returns:
      For each way, the value of each placeholder. The earlier placeholders are shortest in the first.
    """
    literals, names = pattern.literals, pattern.names
    if not text.startswith(literals[0]) or not text.endswith(literals[-1]):
        return []
    if not names:
        return [{}] if text == literals[0] else []
    end = len(text) - len(literals[-1])
    ways = [(len(literals[0]), {})]
    for i in range(len(names) - 1):
        name, literal = names[i], literals[i + 1]
        ways = [
            (stop + len(literal), values | {name: text[start:stop]})
            for start, values in ways
            for stop in range(start + 1, end)
            if text.startswith(literal, stop) and values.get(name, text[start:stop]) == text[start:stop]
        ]
    name = names[-1]
    return [values | {name: text[start:end]} for start, values in ways if start < end and values.get(name, text[start:end]) == text[start:end]]
