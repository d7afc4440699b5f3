# Untested: no Docker engine was at hand. docs/server.md says what has been run instead.
FROM python:3.11-slim-bookworm

RUN apt-get update \
    && apt-get install -y --no-install-recommends tesseract-ocr tesseract-ocr-eng tesseract-ocr-fra tesseract-ocr-deu \
        tesseract-ocr-frk tesseract-ocr-script-frak tesseract-ocr-chi-sim \
    && rm -rf /var/lib/apt/lists/*

# "server,neural" adds the neural engines.
ARG EXTRAS=server
COPY . /source
RUN pip install --no-cache-dir --constraint /source/requirements.txt "/source[$EXTRAS]" \
    && useradd --create-home workbench \
    && install -d -o workbench /data

USER workbench
ENV WORKBENCH_DATA=/data
VOLUME /data
EXPOSE 8000
ENTRYPOINT ["workbench"]
CMD ["start", "--host", "0.0.0.0", "--no-browser", "--no-demo"]
