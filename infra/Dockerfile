# The oldest Python that we support, and the one that constraints.txt is made for.
FROM python:3.11-slim AS build
RUN python -m venv /opt/seabattle
COPY . /source
RUN /opt/seabattle/bin/pip install --no-cache-dir --constraint /source/constraints.txt /source

FROM python:3.11-slim AS base
# A new volume takes its owner from the folder that it is mounted on.
RUN groupadd --gid 10001 seabattle \
    && useradd --uid 10001 --gid 10001 --create-home seabattle \
    && install --directory --owner seabattle --group seabattle /secrets /worker /home/seabattle/.seabattle
ENV PATH=/opt/seabattle/bin:$PATH PYTHONUNBUFFERED=1
WORKDIR /home/seabattle
CMD ["seabattle", "--help"]

# With the sandbox, and the toolchains that hand-ins may use.
FROM base AS worker
RUN apt-get update \
    && apt-get install --yes --no-install-recommends \
        bubblewrap libseccomp2 make g++ nodejs default-jdk-headless rustc cargo \
    && rm -r /var/lib/apt/lists
# The base image has no bytecode, and no sandbox can write any, so each bot would compile the library anew.
RUN python -m compileall -q -x '/(test|tests|site-packages)/' /usr/local/lib/python3.11
COPY --from=build /opt/seabattle /opt/seabattle
USER 10001:10001

FROM base
COPY --from=build /opt/seabattle /opt/seabattle
USER 10001:10001
