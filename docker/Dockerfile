# From the repository's root: docker build -f docker/Dockerfile -t gaitid .
FROM python:3.11-slim-bookworm AS base
ENV PATH=/opt/gaitid/bin:$PATH PYTHONUNBUFFERED=1

FROM base AS build
WORKDIR /src
COPY . .
RUN python -m venv --without-pip /opt/gaitid \
 && pip --python /opt/gaitid/bin/python install --no-cache-dir -c constraints.txt ".[postgres,nats,mqtt]" \
 && find /opt/gaitid/lib/*/site-packages/scipy /opt/gaitid/lib/*/site-packages/numba \
      -type d -name tests -prune -exec rm -r {} +
RUN install -m 755 docker/with-kernels /opt/gaitid/bin/ \
 && NUMBA_CACHE_DIR=/opt/gaitid/kernels with-kernels python -c "from gaitid_core.measuring import warm_up; warm_up()" \
 && chmod -R a+rX /opt/gaitid

FROM base
RUN useradd --uid 10001 --no-create-home gaitid && install -d -o gaitid -g gaitid -m 700 /data
COPY --from=build /opt/gaitid /opt/gaitid
ENV GAITID_DATA_DIR=/data GAITID_HOST=0.0.0.0 GAITID_LOG_FORMAT=json NUMBA_CACHE_DIR=/tmp/kernels MPLCONFIGDIR=/tmp/matplotlib
USER 10001
VOLUME /data
EXPOSE 8000
HEALTHCHECK --interval=15s --timeout=10s --start-period=3m \
    CMD ["python", "-c", "import urllib.request; urllib.request.urlopen('http://127.0.0.1:8000/readyz')"]
ENTRYPOINT ["with-kernels", "gaitid"]
CMD ["serve"]
