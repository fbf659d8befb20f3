// Draws a CellField (app/view/canvas.h): fills, patterns, grid lines and borders. Within GLSL ES 3.00.
precision highp float;
precision highp int;

uniform sampler2D cells;
uniform vec2 origin;  // lengths are in pixels, from the target's top left corner
uniform vec2 cellSize;
uniform float targetHeight;
uniform float hatchPeriod;
uniform float hatchOpacity;
uniform bool ownCross;
uniform float gridWidth;
uniform float borderWidth;
uniform vec4 gridColor;
uniform vec4 blockColor;
uniform vec4 accentColor;

out vec4 color;

const int kRising = 1, kFalling = 2, kDots = 3, kCross = 4, kMesh = 5, kLevel = 6, kSpeck = 7;
const int kBlockLeft = 8, kBlockTop = 16, kAccentLeft = 32, kAccentTop = 64, kPresent = 128;

vec4 texel(ivec2 at) { return texelFetch(cells, clamp(at, ivec2(0), textureSize(cells, 0) - 1), 0); }
int bitsOf(vec4 cell) { return int(cell.a * 255.0 + 0.5); }

// How much of a pixel a line of this width covers at this distance from its middle.
float stroke(float away, float width) { return clamp(width * 0.5 + 0.5 - away, 0.0, 1.0); }

float cross2d(vec2 fromCentre, float arm, float width) {
  vec2 d = abs(fromCentre);
  return stroke(abs(d.x - d.y) * 0.7071, width) * stroke(max(d.x, d.y), 2.0 * arm);
}

// The opacity of the pattern's ink at point p of the field, which is `inside` its cell.
float hatch(int kind, vec2 p, vec2 inside) {
  vec2 tile = mod(p, hatchPeriod) - hatchPeriod * 0.5;
  if (kind == kCross) {
    float side = min(cellSize.x, cellSize.y);
    if (ownCross) return cross2d(inside - cellSize * 0.5, max(side * 0.14, gridWidth * 3.5), max(gridWidth * 1.3, side * 0.04));
    return cross2d(tile, hatchPeriod * 0.2, gridWidth) * hatchOpacity * 2.0;
  }
  vec2 diagonal = abs(mod(vec2(p.x + p.y, p.x - p.y) + hatchPeriod * 0.5, hatchPeriod) - hatchPeriod * 0.5) * 0.7071;
  float away = kind == kRising    ? diagonal.x
               : kind == kFalling ? diagonal.y
               : kind == kMesh    ? min(diagonal.x, diagonal.y)
               : kind == kLevel   ? abs(tile.y)
                                  : length(tile) - (kind == kDots ? gridWidth : 0.0);
  return stroke(away, gridWidth * 1.2) * hatchOpacity;
}

vec4 over(vec4 below, vec3 ink, float opacity) { return vec4(ink, 1.0) * opacity + below * (1.0 - opacity); }

void main() {
  vec2 p = vec2(gl_FragCoord.x, targetHeight - gl_FragCoord.y) - origin;
  ivec2 at = ivec2(floor(p / cellSize));
  vec2 inside = p - vec2(at) * cellSize;
  vec4 cell = texel(at);
  int bits = bitsOf(cell);

  // The nearer edge on each axis is this cell's own, or belongs to the cell after it.
  bvec2 farSide = greaterThan(inside, cellSize * 0.5);
  vec2 toEdge = min(inside, cellSize - inside);
  int vertical = farSide.x ? bitsOf(texel(at + ivec2(1, 0))) : bits;
  int horizontal = farSide.y ? bitsOf(texel(at + ivec2(0, 1))) : bits;

  vec4 paint = vec4(0.0);
  if ((bits & kPresent) != 0) {
    paint = vec4(cell.rgb, 1.0);
    vec3 ink = dot(cell.rgb, vec3(0.299, 0.587, 0.114)) > 135.0 / 255.0 ? vec3(24.0 / 255.0) : vec3(1.0);
    if ((bits & 7) != 0) paint = over(paint, ink, hatch(bits & 7, p, inside));
    paint = over(paint, gridColor.rgb, gridColor.a * stroke(min(toEdge.x, toEdge.y), gridWidth));
  }
  vec2 border = vec2(stroke(toEdge.x, borderWidth), stroke(toEdge.y, borderWidth));
  vec2 block = border * vec2((vertical & kBlockLeft) != 0, (horizontal & kBlockTop) != 0);
  vec2 accent = vec2(stroke(toEdge.x, borderWidth * 1.6), stroke(toEdge.y, borderWidth * 1.6)) *
                vec2((vertical & kAccentLeft) != 0, (horizontal & kAccentTop) != 0);
  paint = over(paint, accentColor.rgb, accentColor.a * max(accent.x, accent.y));
  paint = over(paint, blockColor.rgb, blockColor.a * max(block.x, block.y));
  color = paint.a > 0.0 ? vec4(paint.rgb / paint.a, paint.a) : vec4(0.0);
}
