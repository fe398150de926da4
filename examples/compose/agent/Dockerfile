FROM python:3.13-slim
RUN pip install --no-cache-dir stripe==17.2.0
WORKDIR /agent
COPY agent.py .
USER nobody
CMD ["python", "agent.py"]
