# docker build -t plainer .                  serves, and holds no torch
# docker build -t plainer --target train .   adds the CPU build of torch, for `plainer train`

FROM node:22-bookworm-slim AS node

FROM python:3.12-bookworm AS build
COPY --from=node /usr/local/ /opt/node/
ENV PATH=/opt/plainer/bin:/opt/node/bin:$PATH PIP_NO_CACHE_DIR=1
WORKDIR /source
COPY . .
RUN python -m venv /opt/plainer && pip install .

FROM build AS build-train
RUN pip install torch --index-url https://download.pytorch.org/whl/cpu && pip install '.[train]'

FROM python:3.12-slim-bookworm AS base
RUN apt-get update \
    && apt-get install -y --no-install-recommends libgomp1 \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --uid 10001 --create-home plainer \
    && install -d -o plainer -g plainer -m 700 /data /cache
ENV PATH=/opt/plainer/bin:$PATH PLAINER_DATA_DIR=/data PLAINER_CACHE_DIR=/cache
USER 10001
WORKDIR /data
VOLUME /data /cache
EXPOSE 8000
CMD ["plainer", "serve", "--host", "0.0.0.0"]

FROM base AS train
COPY --from=build-train /opt/plainer /opt/plainer

FROM base AS serve
COPY --from=build /opt/plainer /opt/plainer
