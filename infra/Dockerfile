# One image for every service. Build it from the repository's root.

FROM python:3.11-slim-trixie AS build
COPY . /source
RUN python -m venv /opt/mirwatch \
    && /opt/mirwatch/bin/pip install --no-cache-dir --constraint /source/constraints.txt /source

FROM python:3.11-slim-trixie
RUN useradd --uid 10001 --create-home mirwatch \
    && install --directory --owner mirwatch --mode 700 /data
COPY --from=build /opt/mirwatch /opt/mirwatch
ENV PATH=/opt/mirwatch/bin:$PATH MIRWATCH_HOME=/data PYTHONUNBUFFERED=1
USER 10001
WORKDIR /data
EXPOSE 8420 9100
ENTRYPOINT ["mirwatch"]
CMD ["--help"]
