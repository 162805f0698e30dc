"""Writing and reading small videos with PyAV alone, so that tests do not check the app against itself."""

from fractions import Fraction

import av


def write_clip(path, bgr_frames, fps=30):
    """H.264 of high quality, in the container that the extension names. Width and height must be even.

    Where a frame is None, the one before it stays.
    """
    with av.open(str(path), "w") as container:
        stream = container.add_stream(
            "libx264", rate=Fraction(fps).limit_denominator(1001), options={"crf": "16", "preset": "veryfast"}
        )
        for index, pixels in enumerate(bgr_frames):
            if index == 0:
                stream.codec_context.height, stream.codec_context.width = pixels.shape[:2]
            if pixels is not None:
                frame = av.VideoFrame.from_ndarray(pixels.copy(), format="bgr24")
                frame.pts = index
                container.mux(stream.encode(frame))
        container.mux(stream.encode())
    return path


def read_clip(path):
    """Every frame, as a list of BGR arrays."""
    with av.open(str(path)) as container:
        reformatter = av.video.reformatter.VideoReformatter()
        return [reformatter.reformat(frame, format="bgr24").to_ndarray() for frame in container.decode(video=0)]
