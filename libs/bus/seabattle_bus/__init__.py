"""One small interface to a broker, over RabbitMQ or inside the process."""

__all__: list[str] = []
