"""Telling a camera's RAW file. Most pass for a TIFF, whose first picture is then a tiny preview."""

import re
import struct
from contextlib import suppress
from typing import BinaryIO

# Canon's two, Olympus, Panasonic, Fujifilm, Minolta and Sigma
_SIGNATURES = re.compile(rb"II\*\0....CR|....ftypcrx |IIR[OS]|MMOR|IIU\0|FUJIFILMCCD-RAW|\0MRM|FOVb", re.DOTALL)
_SUBFILE_TYPE, _PHOTOMETRIC, _SUB_PICTURES, _DNG_VERSION = 254, 262, 330, 50706  # TIFF tags
_SENSOR_DATA = 32803, 34892  # photometric interpretations: a colour filter array, and linear


def is_raw(file: BinaryIO) -> bool:
    from PIL.TiffImagePlugin import ImageFileDirectory_v2

    file.seek(0)
    header = file.read(16)
    if _SIGNATURES.match(header):
        return True
    with suppress(SyntaxError, ValueError, struct.error):  # It is no TIFF.
        tags = ImageFileDirectory_v2(header[:8])
        file.seek(tags.next)
        tags.load(file)
        is_preview = tags.get(_SUBFILE_TYPE) == 1 and _SUB_PICTURES in tags  # as Nikon and Sony have it
        return is_preview or _DNG_VERSION in tags or tags.get(_PHOTOMETRIC) in _SENSOR_DATA
    return False
