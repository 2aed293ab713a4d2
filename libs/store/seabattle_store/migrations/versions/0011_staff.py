"""A contest's staff and its house rules, and sign-up links that need approval."""

import sqlalchemy as sa
from alembic import op

revision = "0011"
down_revision = "0010"

NAME = sa.Text().with_variant(sa.Text(collation="C"), "postgresql")


def upgrade() -> None:
    op.create_table(
        "staff",
        sa.Column("contest", NAME, primary_key=True),
        sa.Column("number", sa.Integer(), primary_key=True, autoincrement=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("password_hash", sa.Text()),
    )
    op.create_table(
        "house_rules",
        sa.Column("contest", NAME, primary_key=True),
        sa.Column("text", sa.Text(), nullable=False),
    )
    op.add_column("sign_ups", sa.Column("approval", sa.Boolean(), nullable=False, server_default=sa.false()))
