shader_type sky;
// An environment, a plain colour, or the colour in front of an environment that only lights.
// Compatibility takes Godot's own panorama for sRGB, and with glow it shows a plain background four times too bright.

#include "common.gdshaderinc"

uniform sampler2D panorama : filter_linear, hint_default_black;
uniform float energy = 1.0;
uniform bool shows_color = false;
uniform vec3 color : source_color;

void sky() {
	COLOR = shows_color && !AT_CUBEMAP_PASS ? color : color_out(texture(panorama, SKY_COORDS).rgb * energy);
}
