"""Tesseract's language files, and what to say when one is missing."""

import shutil
import subprocess

from msgspec import Struct

from annotation.reading.files import Unreadable


class Language(Struct, frozen=True):
    title: str
    models: tuple[str, ...]  # the first that is installed is used; installs differ in their names for Fraktur
    package: str  # Debian's
    letter: int = 20  # the height in pixels at which its letters are read best


LANGUAGES = {
    "fr": Language("French", ("fra",), "tesseract-ocr-fra"),
    "de": Language("German", ("deu",), "tesseract-ocr-deu"),
    "de-fraktur": Language("German Fraktur", ("frk", "deu_latf", "Fraktur", "script/Fraktur"), "tesseract-ocr-frk"),
    "en": Language("English", ("eng",), "tesseract-ocr-eng"),
    "zh": Language("Chinese", ("chi_sim",), "tesseract-ocr-chi-sim", letter=32),
}


def installed_models() -> frozenset[str]:
    program = shutil.which("tesseract")
    if program is None:
        return frozenset()
    # pytesseract.get_languages leaves out names such as "Fraktur", and would not notice a new install.
    listed = subprocess.run([program, "--list-langs"], capture_output=True, text=True, errors="replace", check=False)
    return frozenset(line.strip().replace("\\", "/") for line in listed.stdout.splitlines()[1:])


def model_for(language: str) -> str:
    if language not in LANGUAGES:
        raise Unreadable(f"a scan can only be read in a known language. Choose one of {', '.join(LANGUAGES)}.")
    wanted = LANGUAGES[language]
    installed = installed_models()
    if model := next((model for model in wanted.models if model in installed), None):
        return model
    if shutil.which("tesseract"):
        cause = f"Tesseract has no {wanted.title} language file ({wanted.models[0]}.traineddata)"
    else:
        cause = "scans are read by Tesseract, which is not installed"
    raise Unreadable(
        f"{cause}. Debian or Ubuntu: `sudo apt install tesseract-ocr {wanted.package}`. "
        "macOS: `brew install tesseract tesseract-lang`. "
        f"Windows: run the UB Mannheim installer, tick {wanted.title}, and add its folder to PATH."
    )


def ocr_problem(language: str) -> str | None:
    """What to install before scans in this language can be read, or None if nothing."""
    try:
        model_for(language)
    except Unreadable as error:
        message = str(error)
        return message[0].upper() + message[1:]
    return None
