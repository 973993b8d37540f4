# SPDX-License-Identifier: GPL-2.0-only
"""The page of stat --plot. Its points are as chart.c takes them."""
import subprocess

from selenium.webdriver import ActionChains
from selenium.webdriver.common.keys import Keys

from browser import expect, run_tests

MS = 10 ** 6
EXACT, SCALED, INCOMPLETE, NOT_COUNTED, SPOILED, UNSUPPORTED, EVICTED = range(1, 8)
# For a column of a chart's pixels: the first and the last row that have the colour, or null.
ROWS = """
    const [chart, share, name] = arguments, canvas = document.querySelectorAll('canvas')[chart];
    const hex = getComputedStyle(canvas).getPropertyValue(`--${name}`).trim();
    const wanted = [1, 3, 5].map(at => parseInt(hex.substr(at, 2), 16));
    // Reading the canvas itself again and again would draw a warning.
    const copy = new OffscreenCanvas(5, canvas.height).getContext('2d');
    copy.drawImage(canvas, 2 - Math.floor(share * canvas.width), 0);
    const pixels = copy.getImageData(0, 0, 5, canvas.height).data;
    const rows = [];
    for (let at = 0; at < pixels.length; at += 4) {
        if (pixels[at + 3] > 60 && wanted.every((part, n) => Math.abs(pixels[at + n] - part) < 9))
            rows.push(Math.floor(at / 20));
    }
    return rows.length ? [rows[0], rows[rows.length - 1]] : null;
"""
LEVELS = """
    return Object.fromEntries([...document.querySelectorAll('.scale')[arguments[0]].children]
        .map(label => [label.textContent, parseFloat(label.style.top)]));
"""


def point(name, number, value, state=EXACT, part='', unit='', amount=True, ms=10, repeats=0):
    """Of the interval with that number."""
    return [name, part, unit, int(amount), round(number * ms * MS), round((number + 1) * ms * MS),
            value, state, repeats]


def chart(path, points, *words, **options):
    text = ''.join('\t'.join(map(str, fields)) + '\n' for fields in points)
    return subprocess.run(['chart', path, *(words or ['title'])], capture_output=True,
                          input=text.encode(errors='surrogateescape'), **options)


def draw(browser, points, *words):
    browser.open(chart('-', points, *words, check=True).stdout)


def ramp():
    """Ten intervals of 10 ms, with 1,000 to 10,000 cycles."""
    for n in range(10):
        yield point('cycles', n, 1000 * (n + 1))
        yield point('ipc', n, 2 - n / 10, unit='insn per cycle', amount=False)
        yield point('energy', n, 0.25, unit='Joules')


def details(browser):
    return dict(zip(browser.texts('#details dt'), browser.texts('#details dd')))


def pointer_at(browser, actions, number, share):
    area = browser.driver.find_elements('css selector', '.area')[number]
    return actions.move_to_element_with_offset(area, round((share - 0.5) * area.size['width']), 0)


def hover(browser, number, share):
    pointer_at(browser, ActionChains(browser.driver, duration=0), number, share).perform()
    return details(browser)


def rows(browser, number, share, colour='line0'):
    return browser.run(ROWS, number, share, colour)


def expect_top_at(browser, number, share, label, colour='line0'):
    top, level = rows(browser, number, share, colour)[0], browser.run(LEVELS, number)[label]
    assert abs(top - level) <= 2, f'the line is at {top}, but {label} is at {level}'


def summary(browser):
    return browser.texts('#summary')[0]


def test_plot_has_a_chart_for_each_with_axes_and_units(browser):
    draw(browser, ramp(), 'my run', 'a caveat')
    expect(browser.driver.title, 'my run')
    expect(browser.texts('#caveats li'), ['a caveat'])
    expect(summary(browser), '10 intervals of 10 ms \xb7 100 ms in all')
    expect(browser.texts('section h2'), ['cycles', 'ipc', 'energy'])
    expect(browser.texts('.unit'), ['per second', 'insn per cycle', 'Joules per second'])
    expect(browser.texts('.extent'), ['100k to 1M', '1.1 to 2', '25'])
    expect(browser.texts('#ticks span')[:10], [f'{ms} ms' for ms in range(0, 100, 10)])
    expect_top_at(browser, 0, 0.15, '200k')
    expect_top_at(browser, 0, 0.75, '800k')
    expect_top_at(browser, 1, 0.55, '1.5')
    expect(hover(browser, 0, 0.35), {'Time': '30 ms to 40 ms', 'Value': '400,000 per second',
                                     'Count': '4,000', 'State': 'exact'})
    expect(hover(browser, 1, 0.95)['Value'], '1.1 insn per cycle')
    expect(hover(browser, 2, 0.05)['Count'], '0.25 Joules')


def test_plot_of_uneven_intervals_and_of_several_runs(browser):
    # One steady rate: a late reading must not look like a spike. Then time goes back.
    run = [point('a', 0, 10), ['a', '', '', 1, 10 * MS, 50 * MS, 40, EXACT]]
    draw(browser, run + run)
    expect(browser.texts('.extent'), ['1k'])
    expect(hover(browser, 0, 0.8), {'Time': '60 ms to 100 ms', 'Value': '1,000 per second',
                                    'Count': '40', 'State': 'exact'})


def test_plot_marks_estimates_and_leaves_gaps(browser):
    cases = [(EXACT, 5, 'exact', None), (SCALED, 5, 'scaled', 'scaled'),
             (INCOMPLETE, 5, 'incomplete', 'incomplete'), (NOT_COUNTED, 0, 'not counted', 'absent'),
             (SPOILED, 777, 'spoiled', 'spoiled'), (UNSUPPORTED, 0, 'not supported', 'absent'),
             (EVICTED, 777, 'evicted', 'spoiled'), (EXACT, 'nan', 'undefined', 'absent')]
    draw(browser, [point('m', n, value, state, amount=False)
                   for n, (state, value, *_) in enumerate(cases)])
    expect(browser.texts('.extent'), ['5'])
    for n, (_, value, word, mark) in enumerate(cases):
        share = (n + 0.5) / len(cases)
        shown = hover(browser, 0, share)
        expect((shown['State'], shown.get('Value')),
               (word, None if value != 5 else '~5' if mark else '5'))
        expect(bool(rows(browser, 0, share)), value == 5)
        expect([name for name in ('scaled', 'incomplete', 'absent', 'spoiled')
                if rows(browser, 0, share, name)], [mark] if mark else [])


def test_plot_zooms_by_mouse(browser):
    draw(browser, ramp())
    actions = ActionChains(browser.driver, duration=0)
    pointer_at(browser, actions, 0, 0.59).click_and_hold()
    pointer_at(browser, actions, 0, 0.21).release().perform()
    # The other charts follow, and each scale fits what is in view.
    expect(browser.texts('.extent'), ['300k to 600k', '1.5 to 1.8', '25'])
    expect(hover(browser, 1, 0.02)['Time'], '20 ms to 30 ms')
    browser.find('#reset').click()
    browser.find('#closer').click()
    expect(summary(browser), '10 intervals of 10 ms \xb7 showing 50 ms of 100 ms')
    expect(browser.texts('.extent')[0], '300k to 800k')
    browser.find('#farther').click()
    assert not browser.find('#reset').is_enabled()


def test_plot_by_keys(browser):
    draw(browser, ramp())
    browser.press(Keys.RIGHT, Keys.RIGHT, Keys.RIGHT)
    expect(details(browser)['Count'], '3,000')
    browser.press(Keys.DOWN, Keys.LEFT)
    expect(details(browser)['Value'], '1.9 insn per cycle')
    browser.press(Keys.UP, 'p')
    expect(details(browser)['Count'], '10,000')
    browser.press('+' * 9, Keys.HOME)
    expect(browser.texts('.extent')[0], '100k to 200k')
    browser.press(Keys.RIGHT, Keys.RIGHT)
    expect(browser.texts('.extent')[0], '200k to 300k')
    ActionChains(browser.driver).key_down(Keys.SHIFT).send_keys(Keys.RIGHT * 4) \
        .key_up(Keys.SHIFT).perform()
    expect(browser.texts('.extent')[0], '400k to 500k')
    browser.press(Keys.ESCAPE)
    expect(browser.texts('.extent')[0], '100k to 1M')


def test_plot_has_a_line_for_each_part_and_a_filter(browser):
    draw(browser, [point(name, n, 10 * (cpu + 1), part=f'CPU{cpu}')
                   for n in range(2) for cpu in range(20) for name in ('cycles', 'cs', 'cycles')])
    expect(browser.texts('section h2'), ['cycles', 'cs', 'cycles (2)'])
    shown = hover(browser, 1, 0.2)
    expect(list(shown.items())[1], ('CPU19', '20,000 per second'))
    expect(shown['\u2026'], '8 more; use the filter')
    browser.press('/', 'CYC cpu1')
    expect(browser.texts('section h2'), ['cycles', 'cycles (2)'])
    expect(browser.texts('.key'), ['CPU1', 'CPU1'])
    expect_top_at(browser, 0, 0.2, '2k', 'line1')
    browser.press('x')
    expect(browser.texts('#empty'), ['Nothing matches the filter.'])
    browser.press(Keys.ESCAPE)
    expect(browser.texts('.key'), ['20 lines'] * 3)


def test_plot_keeps_odd_names_as_text(browser):
    odd = '</script><img src=x onerror=alert(1)>"\\ @DATA@ \xe9'
    draw(browser, [point(odd + '\udcff\x1b', 0, 1, part=odd, unit=odd, amount=False)], odd, odd)
    expect(browser.texts('h1, #caveats li, .unit, .key'), [odd] * 4)
    expect(browser.texts('section h2'), [odd + '\\xff\\x1b'])
    expect(hover(browser, 0, 0.5)['Of'], odd)


def test_plot_of_nothing_of_zeros_and_of_negatives(browser):
    draw(browser, [])
    browser.press(Keys.RIGHT, '+', 'p', Keys.END, Keys.ESCAPE)
    expect(browser.texts('#empty'), ['There are no intervals to show.'])
    draw(browser, [point('zero', 0, 0), point('less', 0, -0.003, amount=False),
                   point('none', 0, 0, UNSUPPORTED)])
    expect(browser.texts('.extent'), ['0', '-0.003', 'not supported'])
    expect_top_at(browser, 0, 0.5, '0')
    expect_top_at(browser, 1, 0.5, '-0.003')
    browser.press(Keys.DOWN * 3, 'p')
    expect(details(browser)['State'], 'not supported')


def test_plot_follows_the_theme_and_the_window(browser):
    draw(browser, [point(f'event{n}', 0, 10) for n in range(300)])
    try:
        browser.prefer('dark')
        browser.until(lambda: rows(browser, 0, 0.5))
    finally:
        browser.prefer('light')
    browser.resize(360, 500)
    browser.until(lambda: len(browser.texts('#ticks span')) < 5)
    expect(browser.run('return document.documentElement.scrollWidth'), 360)
    browser.run('document.getElementById("viewport").scrollTop = 1e9')
    browser.until(lambda: browser.run('return charts[299].canvas.width'))
    expect_top_at(browser, 299, 0.5, '1k')
    assert browser.run('return charts.filter(chart => chart.canvas.width).length') < 10


def with_spike(before, after):
    """Intervals of 100 us with 100 events, but for one with 1,000 and a last that is spoiled."""
    return [point('a', 0, 100, ms=0.1, repeats=before - 1), point('a', before, 1000, ms=0.1),
            point('a', before + 1, 100, ms=0.1, repeats=after - 2),
            point('a', before + after, 5000, SPOILED, ms=0.1)]


def test_plot_shows_one_spike_in_half_a_million_intervals(browser):
    draw(browser, with_spike(125000, 374999))
    expect(browser.texts('#caveats li'), [])
    expect(summary(browser), '500,000 intervals of 100 \xb5s \xb7 50 s in all')
    expect_top_at(browser, 0, 0.25, '10M')
    assert rows(browser, 0, 0.999, 'spoiled')
    browser.press('p', '+' * 12)
    expect(details(browser), {'Time': '12.50000 s to 12.50010 s', 'Count': '1,000',
                              'Value': '10,000,000 per second', 'State': 'exact'})


def test_plot_joins_intervals_past_its_limit_and_keeps_the_spike(browser):
    # One series has room for 2 ** 20 steps, so these need four to a step.
    draw(browser, with_spike(550001, 1649998))
    assert 'each step here is 4 intervals' in browser.texts('#caveats li')[0]
    expect(summary(browser), '2,200,000 intervals of 100 \xb5s \xb7 220 s in all')
    expect_top_at(browser, 0, 0.25, '10M')
    browser.press('p', '+' * 12)
    expect(details(browser), {'Time': '55.00000 s to 55.00040 s', 'Intervals': '4',
                              'Most': '10,000,000 per second', 'Mean': '3,250,000 per second',
                              'Least': '1,000,000 per second', 'State': 'exact'})
    browser.press(Keys.END)
    expect([details(browser)[term] for term in ('Most', 'State')],
           ['1,000,000 per second', 'spoiled'])


def test_plot_replaces_a_page_but_no_recording(browser):
    browser.path.write_bytes(b'old' * 10 ** 5)
    chart(browser.path, ramp(), check=True)
    page = browser.path.read_bytes()
    expect(page, chart('-', ramp()).stdout)
    browser.path.write_bytes(b'PERFILE2')
    assert b'is a recording' in chart(browser.path, ramp()).stderr
    expect(browser.path.read_bytes(), b'PERFILE2')
    full = chart('/dev/full', ramp())
    expect((full.returncode, full.stderr.count(b'\n')), (1, 1))
    assert b'disk is full' in full.stderr
    browser.open(page)


run_tests(globals())
