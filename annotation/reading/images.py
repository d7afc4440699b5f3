"""Image files in, and JPEG for display out."""

import io
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO

from PIL import Image, ImageOps

from annotation.reading import limits
from annotation.reading.files import Unreadable

FORMATS = ["JPEG", "PNG", "TIFF", "JPEG2000"]
DISPLAY_SIDE = 1800
SUBFILE_TYPE, THUMBNAIL_OR_MASK = 254, 0b101  # a TIFF tag and its bits
TOO_LARGE = f"the image has more than {limits.PIXELS // 10**6} million pixels. Save it at a lower resolution."

Image.MAX_IMAGE_PIXELS = limits.PIXELS


@contextmanager
def _opened(stream: IO[bytes]) -> Iterator[Image.Image]:
    try:
        yield Image.open(stream, formats=FORMATS)
    except (Image.DecompressionBombError, Image.DecompressionBombWarning) as error:
        raise Unreadable(TOO_LARGE) from error
    except (OSError, SyntaxError, ValueError, TypeError, LookupError, EOFError) as error:  # all seen from Pillow
        raise Unreadable("the image is damaged or cut short. Copy or export it again.") from error


def page_frames(stream: IO[bytes]) -> list[int]:
    with _opened(stream) as image:
        frames = []
        for frame in range(limits.PAGES + 1 if image.format == "TIFF" else 1):
            try:
                image.seek(frame)
            except EOFError:
                break
            if image.width * image.height > limits.PIXELS:
                raise Unreadable(TOO_LARGE)
            if not frame or not image.getexif().get(SUBFILE_TYPE, 0) & THUMBNAIL_OR_MASK:
                frames.append(frame)
        return frames


def load(stream: IO[bytes], frame: int) -> Image.Image:
    """The page as a viewer shows it, in 8-bit grey or RGB."""
    with _opened(stream) as image:
        image.seek(frame)
        ImageOps.exif_transpose(image, in_place=True)
        across, down = image.info.get("dpi", (1, 1))
        if image.mode.startswith(("I", "F")):  # plain conversion would clip 16-bit greys to white
            image = image.convert("F")
            factor = 255 / (image.getextrema()[1] or 1)  # type: ignore[operator]
            image = image.point(lambda value: value * factor).convert("L")
        elif image.has_transparency_data:
            image = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image.convert("RGBA"))
        if image.mode not in ("L", "RGB"):
            image = image.convert("L" if image.mode == "1" else "RGB")
        if across and down and 1.5 < across / down < 2.5:  # fax and microfilm scanners halve the rows
            image = image.resize((image.width, round(image.height * across / down)))
        return image


def display_sized(image: Image.Image) -> Image.Image:
    # Whole steps are several times quicker than resampling, and never go below DISPLAY_SIDE.
    step = -(-max(image.size) // (2 * DISPLAY_SIDE))
    return image.reduce(step) if step > 1 else image


def for_display(image: Image.Image) -> bytes:
    image = display_sized(image)
    buffer = io.BytesIO()
    image.save(buffer, "JPEG", quality=78, comment=b"")
    return buffer.getvalue()
