"""A second reader of hidden messages, which follows docs/format.md and shares no code with ours."""

import ctypes
import ctypes.util
import itertools
import struct

SODIUM = ctypes.CDLL(ctypes.util.find_library("sodium"))
LONG = ctypes.c_ulonglong
FIELDS = dict(check=4, version=1, message=6, part=3, parts=3, length=3, k=1, upper=4, retry=1)


def derive_key(passphrase):
    key = ctypes.create_string_buffer(32)
    costs = LONG(3), ctypes.c_size_t(64 << 20)
    assert SODIUM.sodium_init() >= 0
    failed = SODIUM.crypto_pwhash_argon2id(
        key, LONG(32), passphrase, LONG(len(passphrase)), b"stegpool-hide-v1", *costs, 2
    )
    assert not failed
    return key.raw


def stream(key, use, nonce, retry=0):
    data = ctypes.create_string_buffer(1 << 16)
    full_nonce = nonce + bytes([use, retry]) + bytes(10)
    SODIUM.crypto_stream_xchacha20(data, LONG(len(data)), full_nonce, key)
    return data.raw


def words(data):
    return (word for (word,) in struct.iter_unpack("<I", data))


def splitmix(seed):
    def mix(x):
        x = (x ^ x >> 30) * 0xBF58476D1CE4E5B9 % 2**64
        x = (x ^ x >> 27) * 0x94D049BB133111EB % 2**64
        return x ^ x >> 31

    return (mix((mix(seed) + i * 0x9E3779B97F4A7C15) % 2**64) for i in itertools.count(1))


def order(n, source):
    columns = 2 ** (n.bit_length() // 2)
    rows = -(-n // columns)

    def table(size, bound):
        return [next(source) * bound >> 32 for _ in range(size)]

    rounds = [(table(rows, columns), table(columns, rows)) for _ in range(3)]

    def place(i):
        row, column = divmod(i, columns)
        for a, b in rounds:
            column ^= a[row]
            row = (row + b[column]) % rows
        i = row * columns + column
        return i if i < n else place(i)

    return [place(i) for i in range(n)]


def syndrome(elements, m):
    columns = [2049 + 2 * j for j in range(1024)]
    for j, x in zip(range(1023, 0, -1), splitmix(12), strict=False):
        other = x * (j + 1) >> 64
        columns[j], columns[other] = columns[other], columns[j]
    segments = min(max(m // 8192, 1), 16)
    for s in range(segments if m else 0):
        a, b = s * m // segments, (s + 1) * m // segments
        starts = [(a if t == a else min(t + 6, b)) * len(elements) // m for t in range(a, b + 1)]
        state = 0
        for start, end in itertools.pairwise(starts):
            for e in range(start, end):
                state ^= columns[e % 1024] * elements[e]
            yield state % 2
            state //= 2


def trellis_bits(values, count, upper):
    yield from syndrome([value >> 1 & 1 for value in values], upper)
    yield from syndrome([value & 1 for value in values], count - upper)


def matrix_bits(values, k):
    for first in itertools.count(0, 2**k - 1):
        total = 0
        for position in range(1, 2**k):
            total ^= position * (values[first + position - 1] & 1)
        yield from (total >> j & 1 for j in range(k))


def take_bytes(bits, count):
    return bytes(sum(next(bits) << j for j in range(8)) for _ in range(count))


def read_header(values, key):
    values = [values[i] for i in order(len(values), (x >> 32 for x in splitmix(0)))]
    for upper in (152, 0):
        header = take_bytes(trellis_bits(values, 304, upper), 38)
        nonce = header[:12]
        plain = bytes(a ^ b for a, b in zip(header[12:], stream(key, 1, nonce), strict=False))
        if plain.startswith(bytes(4)):
            return nonce, plain
    raise ValueError("no header")


def read_part(values, key):
    """The header's fields, and the part of the message."""
    n = len(values)
    places = order(n, words(stream(key, 2, bytes(12))))[: min(n // 8, 65536)]
    nonce, plain = read_header([values[i] for i in places], key)
    rest = iter(plain)
    fields = {
        name: int.from_bytes(bytes(itertools.islice(rest, size)), "little")
        for name, size in FIELDS.items()
    }
    size, taken = fields["length"] + 16, set(places)
    body_order = order(n, words(stream(key, 3, nonce, fields["retry"])))
    if fields["k"]:
        bits = matrix_bits([values[i] for i in body_order if i not in taken], fields["k"])
    else:
        masked = [0 if i in taken else values[i] for i in body_order]
        bits = trellis_bits(masked, 8 * size, fields["upper"])
    body, context = take_bytes(bits, size), plain[4:20]
    part = ctypes.create_string_buffer(fields["length"])
    failed = SODIUM.crypto_aead_xchacha20poly1305_ietf_decrypt(
        part, None, None, body, LONG(size), context, LONG(16), nonce + bytes(12), key
    )
    assert not failed
    return fields, part.raw
