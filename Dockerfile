FROM python:3.13-slim AS build
RUN python -m venv /opt/fairfork
COPY . /source
RUN /opt/fairfork/bin/pip install --no-cache-dir -c /source/constraints.txt "/source[ocr]"

FROM python:3.13-slim
# osmium's wheels need libexpat, which the slim image lacks.
RUN apt-get update \
    && apt-get install --yes --no-install-recommends libexpat1 \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --uid 10001 --create-home fairfork \
    && install -d -m 700 -o fairfork -g fairfork /data
COPY --from=build /opt/fairfork /opt/fairfork
ENV PATH=/opt/fairfork/bin:$PATH FAIRFORK_DATA_DIR=/data
USER 10001
WORKDIR /data
VOLUME /data
ENTRYPOINT ["fairfork"]
CMD ["run"]
