"""The operator's settings, from the environment or `.env`. `.env.example` explains each one."""

from pathlib import Path

import platformdirs
from pydantic import Field, SecretStr, ValidationError, field_validator
from pydantic_settings import BaseSettings, SettingsConfigDict

from core.errors import UserError
from storage.files import DataFolder


class Settings(BaseSettings):
    model_config = SettingsConfigDict(
        env_prefix="FAIRFORK_",
        env_file=".env",
        env_file_encoding="utf-8-sig",
        env_ignore_empty=True,
        extra="ignore",
        str_strip_whitespace=True,
    )

    token: SecretStr | None = Field(None, validation_alias="DISCORD_TOKEN")
    data_dir: Path = Field(default_factory=lambda: platformdirs.user_data_path("fairfork", appauthor=False))
    retrain_cron: str = "0 4 * * *"
    town_downloads: bool = True
    max_towns: int = Field(50, ge=0)
    map_refresh_days: int = Field(7, ge=1)
    overpass_url: str = "https://overpass-api.de/api/interpreter"
    nominatim_url: str = "https://nominatim.openstreetmap.org"
    contact: str = ""

    @field_validator("data_dir")
    @classmethod
    def _absolute(cls, path: Path) -> Path:
        return path.expanduser().absolute()

    @property
    def folder(self) -> DataFolder:
        return DataFolder(self.data_dir)


def load_settings() -> Settings:
    try:
        return Settings()
    except UnicodeDecodeError:
        raise UserError("The .env file is not UTF-8 text. Save it again as UTF-8.") from None
    except ValidationError as error:
        first = error.errors()[0]
        raise UserError(f"The setting FAIRFORK_{str(first['loc'][0]).upper()} is wrong: {first['msg']}.") from None
