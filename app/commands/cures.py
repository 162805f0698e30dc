"""The command line's wording of the cures for errors from the lower layers, which know no flags."""

from app.errors import FamiliarError

_CAMERAS = "`python -m app cameras` lists the cameras."
_RIBBON = "For a Raspberry Pi's ribbon camera: rpicam-vid -t 0 --inline -o - | python -m app.webcam --source -"

CURES = {
    "no-camera": f"Plug one in, or give a file or a stream with --source. {_CAMERAS} {_RIBBON}",
    "camera-busy": f"{_CAMERAS} {_RIBBON}",
    "camera-refused": f"Close other programs that use it. {_CAMERAS}",
    "camera-silent": _RIBBON,
    "not-a-source": _CAMERAS,
    "no-videos": "For photos, use `python -m app identify`.",
    "no-srt": "Use the camera's RTSP address, or: ffmpeg -i srt://... -c copy -f mpegts - | familiar --source -",
    "silent-source": "Check it, or raise --timeout.",
    "silent-pipe": "Check that the program before it writes there, as `rpicam-vid -t 0 --inline -o -` does.",
    "cannot-write": "Free some space, or choose another folder with --store.",
    "store-is-a-file": "Give --store a folder.",
    "not-enrolled": "`python -m app people list` shows who is.",
    "no-such-group": "`python -m app unknown list` shows the groups.",
    "no-such-library-group": "`python -m app library groups` shows the groups.",
    "no-such-moment": "`python -m app find` shows the moments.",
    "several-faces": "Crop it, or choose with --face largest, central or a number.",
    "no-such-face": "--face counts them from 1, left to right.",
    "no-face-in-video": "Face the camera, or choose another moment with --at.",
    "no-yunet": "`python -m app models fetch` gets it.",
    "no-sface": "Once you are online, `python -m app models use sface` gets it and moves the store.",
    "dlib-cannot-run": "Use the YuNet detector: `python -m app models fetch` gets its file.",
    "unlike": "If it is the same person, add --yes.",
}


def worded(error: FamiliarError) -> str:
    return f"{error.cause} {CURES[error.code]}" if error.code in CURES else str(error)
