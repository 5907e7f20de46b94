services:
  fairfork:
    build: .
    env_file: .env
    environment:
      FAIRFORK_DATA_DIR: /data # Whatever .env says, the data stays on the volume.
    volumes:
      - data:/data
    init: true
    restart: unless-stopped
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
    logging:
      driver: local # Rotates, unlike the default.

volumes:
  data:
