"""A run of one stream's entries in a few hundred bytes, and the way back to the very same bytes.

Most of an entry is its hash, which can be worked out again, and words that its neighbours have too. So each
body is cut into a **form**, which is its text without its stream's id, hashes and numbers. Few forms differ.
The numbers go into a column for each JSON key, and all of it is deflated.

A pack is stored data. This module therefore knows nothing of the engine, and repeats the rule of the hash
chain, which may one day change for new events. Nothing that `unpack` does may change without a new version:

    the version, 1 byte | a CRC-32 of the stream's id and of what follows, 4 bytes | zlib, of MessagePack
"""

import re
import zlib
from binascii import hexlify
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import lru_cache
from hashlib import sha256
from itertools import accumulate, chain, compress, count, pairwise, repeat
from operator import add, sub
from typing import Annotated

import msgspec

from seabattle_protocol.codec import EventError
from seabattle_protocol.entries import Entry

_VERSION = b"\x01"
_HEAD_BYTES = 5
# JSON has no bare control characters, so these can stand for what is cut out.
_HASH, _NUMBER, _ID = b"\x00", b"\x01", b"\x02"
_A_HASH = re.compile(rb'"hash":"([0-9a-f]{64})",')
_A_COMMITMENT, _NO_COMMITMENT = re.compile(rb'"commitment":"[0-9a-f]{64}"'), b'"commitment":""'
_A_NUMBER = re.compile(rb"([0-9](?<=[:,\[][0-9])(?:(?<!0)[0-9]{0,14})?)")
_SECRET = b'"secret":'
# These columns are stored as differences.
_RISING = frozenset((b"at", b"seq", b"number", b"started_at", b"finished_at"))
# Text that a pack is likely to have, to which zlib can refer. It needs no change when the events do.
_WORDS = (
    b'"format":"round-robin","games":,"ladder":"","players":[{"local":true,"name":"","version":""}],'
    b'"wait_ms":60000,"tournament":"","type":"tournament_started","pairs":[["round_paired","game_id":"'
    b'","partition":\x01,"tournament"\x02,"type":"game_scheduled","finished_at":\x01,"game_hash":"","number":'
    b'\x01,"started_at":\x01,"type":"game_recorded","standings":[{"bot":"","draws":0,"half_points":,'
    b'"losses":,"wins":"tournament_finished","code":"","message":"","type":"command_rejected"}'
    b'"kind":"tank","shape":"joined","zone":"land","dutchman","secret":{"by":[\x01,\x01],"dutchman_moved"}'
    b'"cells":[[\x01,\x01],"hits":\x01,"type":"salvo_fired"}"reason":"timeout","accuracy","rated_as":["'
    b'","rated":false,{"at":,"edition":2,"first":0,"game":"","game_ms":null,"hash":"","move_ms":5000,'
    b'"players":["random","hunter","admiral"],"rules":{"again_on_hit":true,"fleet":[{"count":1,"kind":"ship",'
    b'"shape":"line","size":4,"zone":"sea"},{"count":2,"kind":"ship","shape":"line","size":3,"zone":"sea"},'
    b'{"count":2,"kind":"ship","shape":"line","size":2,"zone":"sea"},{"count":4,"kind":"ship","shape":"line",'
    b'"size":1,"zone":"sea"}],"height":10,"movable":false,"name":"traditional","rounds":null,"shots":1,'
    b'"touching":"never","width":10,"zones":{"sea":[0,0,9,9]}},"seq":1,"strikes":3,"type":"game_started",'
    b'"versions":["seabattle 0.3.0",null]}","moves":,"reason":"fleet_destroyed","seq":,'
    b'"type":"game_finished","winner":0}","key":"","signature":"","type":"receipt"}'
    b'{"at":\x01,"commitment":"","elapsed_ms":\x01,"game"\x02,\x00"seat":\x01,"secret":{"salt":"","units":'
    b'[[[\x01,\x01],[\x01,\x01],[\x01,\x01],[\x01,\x01]],[[\x01,\x01]]]},"seq":\x01,"type":"fleet_placed"}'
    b'"result":"sunk","seat":\x01,"seq":\x01,"size":\x01,"result":"hit",{"at":\x01,"cell":[\x01,\x01],'
    b'"elapsed_ms":\x01,"game"\x02,\x00"result":"miss","seat":\x01,"seq":\x01,"type":"shot_fired"}'
)
# What a pack with a right checksum and senseless contents can raise.
_SENSELESS = (zlib.error, ValueError, LookupError, TypeError, OverflowError, RecursionError)


class _Whole(msgspec.Struct, array_like=True, gc=False):
    seq: int
    type: str
    version: int
    body: bytes


class _Cut(msgspec.Struct, array_like=True, gc=False):
    """The entries between a pack's ends. They have the version of the one before them, and the next seqs."""

    types: list[str]
    forms: list[bytes]
    order: list[int]  # Each entry's place in those two.
    columns: list[list[int]]  # In the order in which the forms first name them.


class _Pack(msgspec.Struct, array_like=True, gc=False):
    """The first entry and the last two are kept whole, so that a game's start and end are cheap to read."""

    whole: Annotated[list[_Whole], msgspec.Meta(min_length=1)]
    cut: msgspec.Raw


_encode = msgspec.msgpack.Encoder().encode
_read_pack = msgspec.msgpack.Decoder(_Pack).decode
_read_cut = msgspec.msgpack.Decoder(_Cut | None).decode


def pack(entries: Sequence[Entry]) -> bytes:
    """Pack entries of one stream. If they would not come back the same, all are kept whole, and deflated."""
    stream = entries[0].stream
    with suppress(EventError, *_SENSELESS):
        if len(entries) > 3:
            data = _closed([entries[0], *entries[-2:]], _cut(entries[1:-2]))
            if unpack(stream, data) == entries:
                return data
    data = _closed(entries, None)
    if unpack(stream, data) != entries:
        raise EventError(entries[0], "it does not come back from its pack")
    return data


def unpack(stream: str, data: bytes, first_seq: int = 1) -> list[Entry]:
    """Give a pack's entries. A damaged one raises `EventError`, which names the stream and `first_seq`."""
    with _naming_damage(stream, first_seq):
        entries, cut = _opened(stream, data)
        if between := _read_cut(cut):
            entries[1:1] = _joined(entries[0], between)
        return entries


def ends(stream: str, data: bytes, first_seq: int = 1) -> list[Entry]:
    """Give some of a pack's entries, in order, among which are the first and the last two."""
    with _naming_damage(stream, first_seq):
        return _opened(stream, data)[0]


@contextmanager
def _naming_damage(stream: str, first_seq: int) -> Iterator[None]:
    try:
        yield
    except _SENSELESS as error:
        raise EventError(Entry(stream, first_seq, "", b""), f"in its packed row, {error}") from None


def _checksum(stream: str, deflated: bytes) -> bytes:
    return zlib.crc32(deflated, zlib.crc32(stream.encode())).to_bytes(4)


def sealed(stream: str, contents: bytes) -> bytes:
    """Put MessagePack into a pack's envelope."""
    deflater = zlib.compressobj(zdict=_WORDS + stream.encode())
    deflated = deflater.compress(contents) + deflater.flush()
    return _VERSION + _checksum(stream, deflated) + deflated


def contents_of(stream: str, data: bytes) -> bytes:
    if data[:1] != _VERSION:
        raise ValueError("the version is unknown")
    if data[1:_HEAD_BYTES] != _checksum(stream, deflated := data[_HEAD_BYTES:]):
        raise ValueError("the checksum is wrong")
    return zlib.decompressobj(zdict=_WORDS + stream.encode()).decompress(deflated)


def _closed(whole: Sequence[Entry], cut: _Cut | None) -> bytes:
    kept = [_Whole(entry.seq, entry.type, entry.version, entry.body) for entry in whole]
    return sealed(whole[0].stream, _encode((kept, cut)))


def _opened(stream: str, data: bytes) -> tuple[list[Entry], msgspec.Raw]:
    read = _read_pack(contents_of(stream, data))
    return [Entry(stream, one.seq, one.type, one.body, one.version) for one in read.whole], read.cut


@lru_cache(maxsize=1024)
def _keys_in(form: bytes) -> list[bytes]:
    """Give the JSON key of each number that was cut out of a form."""
    keys: list[bytes] = []
    for before, value in pairwise(form.split(b'":')):
        if _NUMBER in value:
            keys += [before.rpartition(b'"')[2]] * value.count(_NUMBER)
    return keys


def _cut(entries: Sequence[Entry]) -> _Cut:
    # All the bodies at once, since a call costs more than a short body does.
    text = _A_HASH.sub(_HASH, b"\n".join([entry.body for entry in entries]))
    text = _A_COMMITMENT.sub(_NO_COMMITMENT, text).replace(b':"%b"' % entries[0].stream.encode(), _ID)
    parts = _A_NUMBER.split(text)
    lines = _NUMBER.join(parts[::2]).split(b"\n")
    places: defaultdict[bytes, int] = defaultdict(count().__next__)
    order = list(map(places.__getitem__, lines))
    types = dict(zip(order, [entry.type for entry in entries], strict=True))
    columns: defaultdict[bytes, list[int]] = defaultdict(list)
    slots = [[columns[key] for key in _keys_in(form)] for form in places]
    numbers = msgspec.json.decode(b"[%b]" % b",".join(parts[1::2]))
    for column, number in zip(chain.from_iterable(map(slots.__getitem__, order)), numbers, strict=True):
        column.append(number)
    stored = [list(map(sub, one, [0, *one])) if key in _RISING else one for key, one in columns.items()]
    return _Cut(list(types.values()), list(places), order, stored)


def _joined(first: Entry, cut: _Cut) -> Iterator[Entry]:
    keys = [_keys_in(form) for form in cut.forms]
    columns = {
        key: accumulate(column) if key in _RISING else iter(column)
        for key, column in zip(dict.fromkeys(chain.from_iterable(keys)), cut.columns, strict=True)
    }
    slots = [[columns[key] for key in some] for some in keys]
    numbers = tuple(map(next, chain.from_iterable(map(slots.__getitem__, cut.order))))
    name = b':"%b"' % first.stream.encode()
    forms = [form.replace(_ID, name).replace(b"%", b"%%").replace(_NUMBER, b"%d") for form in cut.forms]
    halves = (_HASH.join(map(forms.__getitem__, cut.order)) % numbers).split(_HASH)
    if len(halves) != 2 * len(cut.order):
        raise ValueError("a hash has no place")
    with_secret = [_NO_COMMITMENT in form for form in forms]
    secrets = compress(count(), map(with_secret.__getitem__, cut.order))
    bodies = _chained(_A_HASH.findall(first.body)[0], halves[::2], halves[1::2], secrets)
    types = map(cut.types.__getitem__, cut.order)
    return map(Entry, repeat(first.stream), count(first.seq + 1), types, bodies, repeat(first.version))


def _chained(
    digest: bytes, heads: list[bytes], tails: list[bytes], secrets: Iterable[int]
) -> Iterator[bytes]:
    """Put the hashes back between the bodies' halves. `secrets` has the places of those with a secret."""
    public = list(map(add, heads, tails))
    for at in secrets:
        before, _, rest = tails[at].partition(_SECRET)
        secret, _, after = rest.rpartition(b',"seq":')
        heads[at] = heads[at].replace(_NO_COMMITMENT, b'"commitment":"%b"' % hexlify(sha256(secret).digest()))
        public[at] = heads[at] + before + b'"seq":' + after
    digests = [digest := hexlify(sha256(digest + text).digest()) for text in public]
    return map(b"".join, zip(heads, repeat(b'"hash":"'), digests, repeat(b'",'), tails, strict=False))
