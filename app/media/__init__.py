"""Cameras, streams, video files and photos."""

import os

# Windows otherwise takes many seconds to open some cameras. OpenCV sees this only if it is set before cv2 is loaded.
os.environ.setdefault("OPENCV_VIDEOIO_MSMF_ENABLE_HW_TRANSFORMS", "0")
