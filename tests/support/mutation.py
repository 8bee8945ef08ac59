"""Seeded damage to sound inputs, for the fuzz tests."""


def mutate(random, data, tokens):
    """One to three edits: a byte, a cut, a repeat, a swap of lines, or a token of the format."""
    for _ in range(random.choice([1, 1, 2, 3])):
        start = random.randrange(len(data) + 1)
        end = start + random.choice([0, 1, 1, 2, 8, random.randrange(80)])
        lines = data.split(b"\n")
        lines.insert(random.randrange(len(lines)), random.choice(lines))
        data = random.choice(
            [
                data[:start] + random.randbytes(1) + data[start + 1 :],
                data[:start] + data[end:],
                data[:end] + data[start:end] * random.choice([1, 3, 5000]) + data[end:],
                data[:start] + random.choice(tokens) + data[end:],
                data[:start] + random.choice(tokens) + data[start:],
                b"\n".join(lines),
            ]
        )
    return data
