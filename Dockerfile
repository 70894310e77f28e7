FROM python:3.11-slim

ENV PIP_NO_CACHE_DIR=1
WORKDIR /src
COPY requirements.txt .
# PyTorch's own index has the CPU build, which is gigabytes smaller.
ARG TORCH_INDEX=https://download.pytorch.org/whl/cpu
RUN pip install --no-deps --index-url "$TORCH_INDEX" "$(grep '^torch==' requirements.txt)" \
    && pip install -r requirements.txt
COPY . .
RUN pip install --no-deps . && useradd --create-home smotecls

USER smotecls
WORKDIR /home/smotecls
EXPOSE 8501
HEALTHCHECK CMD python -c "from urllib.request import urlopen; urlopen('http://127.0.0.1:8501/_stcore/health')"
CMD ["smotecls", "app", "--host", "0.0.0.0", "--port", "8501", "--no-browser"]
