"""Times bitarray on a message and a saved code: MESSAGE CODE.json BITS.

The message is bytes, or words between spaces if the code's symbols are strings. Checks that
bitarray gives the same packed bits, and prints the seconds to build, encode and decode.
"""

import json
import sys
import timeit
from collections.abc import Callable
from pathlib import Path
from typing import Any

from bitarray import bitarray, decodetree
from bitarray.util import huffman_code


def best(work: Callable[[], object]) -> float:
    calls = max(1, int(0.02 / timeit.timeit(work, number=1)))
    return min(timeit.repeat(work, number=calls, repeat=2)) / calls


def main() -> None:
    content, saved, expected = (Path(name).read_bytes() for name in sys.argv[1:])
    entries = json.loads(saved)["codes"]
    code = {entry["symbol"]: bitarray(entry["code"]) for entry in entries}
    weights = {entry["symbol"]: entry["weight"] for entry in entries}
    message: Any = content.decode().split(" ") if isinstance(entries[0]["symbol"], str) else content
    tree = decodetree(code)

    def encode() -> bitarray:
        bits = bitarray(endian="big")
        bits.encode(code, message)
        return bits

    bits = encode()

    def decode() -> object:
        return type(message)(bits.decode(tree))

    if bits.tobytes() != expected or decode() != message:
        sys.exit("bitarray and treewise disagree")
    print(best(lambda: huffman_code(weights)), best(encode), best(decode))


if __name__ == "__main__":
    main()
