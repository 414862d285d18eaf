#!/usr/bin/env python3
"""Verifies a store from docs/format.md alone, and prints its anchor: verify.py FILE.foldlog [SEQ:HASH]...

It shares no code with foldlog. It needs the `zstd` program for archives, and a store that nobody is writing.
"""
import hashlib, io, json, pathlib, struct, subprocess, sys

BASE, ERASURE, ERASED = 3, 5, 0x80
CRC_TABLE = list(range(256))
for _ in range(8):
    CRC_TABLE = [n >> 1 ^ (0x82F63B78 if n & 1 else 0) for n in CRC_TABLE]


def require(condition, problem):
    if not condition:
        sys.exit(f"bad: {problem}")


def crc32c(data):
    crc = 0xFFFFFFFF
    for byte in data:
        crc = CRC_TABLE[(crc ^ byte) & 255] ^ crc >> 8
    return crc ^ 0xFFFFFFFF


def sized(stream):
    """Returns a field with its length in front, and without."""
    prefix = stream.read(1)
    while prefix[-1] & 0x80:
        prefix += stream.read(1)
    content = stream.read(sum((byte & 0x7F) << 7 * i for i, byte in enumerate(prefix)))
    return prefix + content, content


def frame_bytes(path):
    if path.suffix == ".zst":
        return subprocess.run(["zstd", "-dcq", path], check=True, stdout=subprocess.PIPE).stdout
    data, at, documents = (path / "19700101F.cq4").read_bytes(), 0, []
    while 0 < (word := int.from_bytes(data[at : at + 4], "little")) < 1 << 31:
        length = word & 0x3FFFFFFF
        if not word & 1 << 30:
            documents.append(data[at + 4 : at + 4 + length])
        at += 4 + length + -length % 4
    return b"".join(documents)


def transactions(path):
    """Yields seq, time and body, and with the last of each frame the hash that the frame claims."""
    stream = io.BytesIO(frame_bytes(path))
    while len(header := stream.read(84)) == 84:
        crc, length, count, _, last_seq, _, _, claimed, _ = struct.unpack("<IIIqqqq32sq", header)
        rest = stream.read(length - 84)
        if crc != crc32c(header[4:] + rest):
            return  # A torn tail, or damage that the seqs or an anchor will show.
        bodies = io.BytesIO(rest)
        for seq in range(last_seq - count + 1, last_seq + 1):
            yield seq, bodies.read(8), sized(bodies)[1], claimed if seq == last_seq else None


class Chain:
    def __init__(self, seq=0, digest=bytes(32), mark_prefix=""):
        self.seq, self.digest, self.mark_prefix = seq, digest, mark_prefix
        self.blanked, self.about_history = set(), []

    def add(self, seq, time, body, claimed):
        require(seq == self.seq + 1, f"seq {self.seq + 1} is missing")
        stream = io.BytesIO(body)
        summary, index = sized(stream)[0], 0
        while kind := stream.read(1):
            op, sealed = sized(stream)[0], sized(stream)[1]
            if kind[0] & ERASED:
                digest, rest = sealed[:32], sealed[32:]
                self.blanked.add(f"{self.mark_prefix}{seq}.{index}" + (":" + hashlib.sha256(rest).hexdigest() if rest else ""))
            else:
                digest = hashlib.sha256(sealed).digest()
                fields = io.BytesIO(sealed[16:])
                if sized(fields)[1] == b"$history":
                    self.about_history.append((kind[0], sized(fields)[1].decode(), fields.read()))
            summary += bytes([kind[0] & ~ERASED]) + op + digest
            index += 1
        self.seq, self.digest = seq, hashlib.sha256(self.digest + struct.pack("<q", seq) + time + summary).digest()
        require(claimed in (None, self.digest), f"the chain breaks at seq {seq}")

    def anchor(self):
        return f"{self.seq}:{self.digest.hex()}"


def pieces(store):
    """Returns each file with the last seq that is read from it."""
    name = lambda path: tuple(int(number) for number in path.stem.split("-"))
    archives = sorted(store.glob("archive/[0-9]*.zst"), key=name)
    archived = name(archives[-1])[0] if archives else 0
    live, last_seq = [], float("inf")
    for path in reversed(archives + sorted((p for p in store.glob("log/[0-9]*") if name(p)[0] > archived), key=name)):
        if name(path)[1] <= last_seq:
            live.insert(0, (path, last_seq))
            last_seq = name(path)[1] - 1
    return live


def verify(store, anchors):
    require((store / "format").read_text().strip() in ("foldlog 1", "foldlog 2"), "this is not format 1 or 2")
    cut = max((int(path.stem[5:]) for path in store.glob("archive/base-*.zst")), default=0)
    base, log = Chain(mark_prefix=f"{cut}/"), Chain()
    if cut:
        for transaction in transactions(store / f"archive/base-{cut}.zst"):
            base.add(*transaction)
        log = Chain(cut, base.about_history[0][2][24:56])
    anchors.discard(log.anchor())
    for path, last_seq in pieces(store):
        for transaction in transactions(path):
            if cut < transaction[0] <= last_seq:
                log.add(*transaction)
                anchors.discard(log.anchor())
    require(not cut or (BASE, str(cut), f'"{base.anchor()}"'.encode()) in log.about_history, "nothing vouches for the base")
    listed = {mark for kind, _, value in log.about_history if kind == ERASURE for mark in json.loads(value)["events"]}
    require((base.blanked | log.blanked) <= listed, "an event is blanked, but no erasure lists it")
    require(not anchors, f"these anchors do not hold: {sorted(anchors)}")
    return log.anchor()


print(verify(pathlib.Path(sys.argv[1]), set(sys.argv[2:])))
