"""Where things are in the window as it opens, at a scale of 1."""

WINDOW = (1280, 720)
SIDEBAR_WIDTH, FOOTER_HEIGHT, DRAWER_HEIGHT, LESSON_WIDTH = 328, 64, 240, 520
MENU_HEIGHT, NARROWEST_SIDEBAR, EDITOR_WIDTH = 32, 260, 600
SIDEBAR_BESIDE_EDITOR = 280
PANEL_COLOUR, BORDER_COLOUR = (27, 28, 31), (52, 54, 60)
SLIDER_COLOUR, ACCENT = (46, 72, 120), (47, 104, 205)
YELLOW, AVERAGE_COLOUR = (232, 190, 84), (38, 190, 145)

# The parameters and stages are those of `field` with no input.
WIDGETS = {
    "nothing": (600, 16),
    "pause": (1204, 16),
    "demos": (1136, 16),
    "help": (1254, 16),
    "field": (124, 51),
    "image": (201, 51),
    "series": (278, 51),
    "split": (144, 76),
    "fused": (260, 76),
    "zoom slider": (202, 159),
    "radius slider": (202, 359),
    "cubic": (522, 675),
    "colormap": (616, 675),
    "average": (720, 675),
    "add stage": (60, 476),
    "timeline": (900, 642),
    "restore": (1144, 62),
    "restore beside editor": (940, 87),
    "restore all": (1120, 62),
    "keep mine": (1120, 62),
    "file menu": (20, 16),
    "second recent file": (60, 146),
    "create header": (330, 556),
    # With the instruments open.
    "timeline tab": (510, 435),
    "groups tab": (583, 435),
    "save trace": (990, 435),
    "second boundary": (758, 541),
    "first placement": (400, 597),
    "race": (388, 464),
    "save CSV": (478, 464),
    "per pixel": (516, 537),
    "heat": (464, 562),
    "in the picture": (700, 200),
    # With a lesson whose heading is followed by a warp block.
    "block's second variant": (92, 150),
    "block's full view": (448, 404),
    # With a lesson of one variant that begins with its prediction.
    "expect a tie": (146, 132),
    "reset progress": (482, 700),
    "forget all progress": (340, 669),
    # With the controls of the lesson `three`, in its variant `one`.
    "hasty": (98, 183),
    # With gain.cl as the first stage, and one more.
    "amount slider": (202, 134),
    "first bypass": (222, 111),
    "first remove": (306, 111),
    "second up": (266, 161),
}
TIMINGS_PANEL = (slice(429, 720), slice(0, SIDEBAR_WIDTH))


def picture_size(window=WINDOW, scale=1):
    return window[0] - SIDEBAR_WIDTH * scale, window[1] - (MENU_HEIGHT + FOOTER_HEIGHT) * scale


def picture_area(pixels, scale=1):
    return pixels[MENU_HEIGHT * scale : -FOOTER_HEIGHT * scale, SIDEBAR_WIDTH * scale :, :3]
