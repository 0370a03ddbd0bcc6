"""The least that any FastAPI service must spend on a frame: receive it and drop it."""

import sys

import uvicorn
from fastapi import FastAPI, WebSocket

app = FastAPI()


@app.websocket("/api/v1/ingest")
async def discard(websocket: WebSocket) -> None:
    await websocket.accept()
    while (message := await websocket.receive())["type"] == "websocket.receive":
        if message.get("text") == '{"type":"end"}':
            await websocket.send_text('{"next": 0, "ended": true}')


if __name__ == "__main__":
    uvicorn.run(
        app, port=int(sys.argv[1]), ws="websockets-sansio", ws_per_message_deflate=False, log_level="warning"
    )
