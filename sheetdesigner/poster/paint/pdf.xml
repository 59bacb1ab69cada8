{% macro place(box) %}x="{{ box.left }}" y="{{ box.top }}" width="{{ box.width }}" height="{{ box.height }}"{% endmacro %}
{% set width, height = scene.canvas.size %}
<svg xmlns="http://www.w3.org/2000/svg" width="{{ width }}" height="{{ height }}" viewBox="0 0 {{ width }} {{ height }}">
<image {{ place(scene.canvas.box) }} href="data:image/jpeg;base64,{{ picture|base64 }}"/>
{% for e in layout %}
  {% if render.is_sparkle(e) %}
<polygon fill="{{ e.colour|css }}" points="{% for x, y in render.SPARKLE %}{{ e.box.left + x * e.box.width }},{{ e.box.top + y * e.box.height }} {% endfor %}"/>
  {% elif render.shape_colour(e) %}
<rect {{ place(e.box) }} rx="{{ render.corner_radius(scene, e) }}" fill="{{ render.shape_colour(e)|css }}"/>
  {% endif %}
  {% if e.kind == "logo" %}
<image {{ place(e.box.grown(-render.logo_inset(e))) }} href="data:image/png;base64,{{ logo|base64 }}"/>
  {% elif e.setting %}
<g fill="{{ e.colour|css }}" font-family="{{ fonts[e.setting.text.face].family }}" font-size="{{ e.setting.size }}"
    {%- if e.outline %} stroke="{{ e.outline|css }}" stroke-width="{{ 2 * render.outline_width(e.setting.size) }}" stroke-linejoin="round" paint-order="stroke"{% endif %}>
    {% for line, x, y in e.setting.baselines(e.box, e.align) %}
  <text x="{{ x }}" y="{{ y }}">{{ line|directed }}</text>
    {% endfor %}
    {% for rule in e.setting.strokes(e.box, e.align) %}
  <rect {{ place(rule) }}/>
    {% endfor %}
</g>
  {% endif %}
{% endfor %}
</svg>
