# SPDX-License-Identifier: GPL-2.0-only
"""The flame graph's page. Its stacks are as draw.c takes them."""
import collections
import random
import subprocess

from selenium.webdriver.common.keys import Keys
from selenium.webdriver.support.select import Select

from browser import expect, run_tests

# Of 1,000: parse has 600, and calls itself; copy has 150 + 200; operator() has 100.
STACKS = [
    (250, 'app', 'umain', 'uparse'),
    (200, 'app', 'umain', 'uparse', 'uparse', 'icopy'),
    (150, 'app', 'umain', 'uparse', 'ucopy'),
    (200, 'app', 'umain', 'uwrite', 'ksys_write'),
    (100, 'app', 'umain', 'uoperator()'),
    (100, 'helper', 'x1f0'),
]
BOXES = """
    const graph = document.getElementById('graph'), whole = graph.getBoundingClientRect();
    return [...graph.children].map(element => {
        const { left, width, bottom } = element.getBoundingClientRect();
        return [element.textContent, Math.floor((whole.bottom - bottom) / 18),
                (left - whole.left) / whole.width, width / whole.width, [...element.classList]];
    });
"""
Box = collections.namedtuple('Box', 'text level left width classes')


def draw(browser, stacks, *words, **events):
    lines = []
    for name, its_stacks in {'cycles': stacks, **events}.items():
        lines.append(f'event\t{name}\n')
        lines += ('\t'.join([str(weight), '3', *frames]) + '\n' for weight, *frames in its_stacks)
    text = ''.join(lines).encode(errors='surrogateescape')
    browser.open(subprocess.run(['draw', *(words or ['title'])], input=text, check=True,
                                stdout=subprocess.PIPE).stdout)


def boxes(browser):
    return [Box(*fields) for fields in browser.run(BOXES)]


def element(browser, text):
    return browser.run('return [...document.getElementById("graph").children]'
                       '.find(e => e.textContent === arguments[0])', text)


def layout(browser, level):
    """In thousandths of the width."""
    return [(box.text, round(1000 * box.left), round(1000 * box.width))
            for box in boxes(browser) if box.level == level]


def details(browser):
    return dict(zip(browser.texts('#details dt'), browser.texts('#details dd')),
                Name=browser.texts('#details h2')[0])


def hover(browser, text):
    browser.point_at(element(browser, text))
    return details(browser)


def search(browser, query):
    field = browser.find('#search')
    field.send_keys(Keys.ESCAPE)
    field.send_keys(query)
    browser.until(lambda: not browser.find('#matched').text.startswith('Searching'))
    return browser.find('#matched').text


def with_class(browser, name):
    return sorted(box.text for box in boxes(browser) if name in box.classes)


def test_report_draws_a_recording(browser):
    recording = browser.path.with_name('forged.data')
    subprocess.run(['forge', recording], check=True, text=True, input="""event cycles 0 0x101a7
        comm app
        map 0x1000 0x1000 0 /absent/app
        weight 30
        sample 0x1010 0x1801
        weight 10
        sample 0x1020 0x1801
        pid 2
        comm other
        sample 0x1020
        lost 1 7
        """.replace('        ', ''))
    browser.open(subprocess.run(
        ['pmuctl', 'report', '-i', recording, '--comms', 'app', '--flamegraph', '-'],
        check=True, capture_output=True).stdout)
    expect(browser.driver.title, 'forged.data')
    expect(layout(browser, 3), [('app+0x10', 0, 750), ('app+0x20', 750, 250)])
    for words in '7 samples were lost', 'filters passed 80.00%':
        assert words in ''.join(browser.texts('#caveats li')), words


def test_widths_follow_weights(browser):
    draw(browser, STACKS)
    expect(browser.texts('#summary'), ['18 samples \xb7 1,000 cycles'])
    for _ in 'wide', 'narrow':
        expect(layout(browser, 0), [('all', 0, 1000)])
        expect(layout(browser, 1), [('app', 0, 900), ('helper', 900, 100)])
        expect(layout(browser, 3), [('operator()', 0, 100), ('parse', 100, 600),
                                    ('write', 700, 200)])
        expect(layout(browser, 4), [('copy', 100, 150), ('parse', 250, 200),
                                    ('sys_write', 700, 200)])
        browser.resize(640, 500)
        browser.until(lambda: browser.run(
            'return document.querySelector("#graph div").offsetWidth') < 640)


def test_random_trees_add_up(browser):
    dice = random.Random(5)
    stacks = [(dice.randint(50, 99), 'app', *('u' + dice.choice('abc')
                                              for _ in range(dice.randint(1, 5))))
              for _ in range(150)]
    sums = collections.Counter()
    for weight, *frames in stacks:
        for depth in range(len(frames) + 1):
            sums[tuple(frames[:depth])] += weight
    draw(browser, stacks)
    drawn = boxes(browser)
    expect(len(drawn), len(sums))
    for box, path in zip(drawn, sorted(sums, key=lambda path: (len(path), path))):
        expect(box.level, len(path))
        assert abs(box.width - sums[path] / sums[()]) < 1e-4, (box, path)
    wanted = sum(weight for weight, *frames in stacks if 'ub' in frames) / sums[()]
    expect(search(browser, 'b'), f'Text matches {wanted:.2%} of all')


def test_zoom_and_back(browser):
    draw(browser, STACKS)
    element(browser, 'parse').click()
    expect(layout(browser, 3), [('parse', 0, 1000)])
    expect(layout(browser, 4), [('copy', 0, 250), ('parse', 250, 333)])
    expect(with_class(browser, 'caller'), ['all', 'app', 'main'])
    expect(hover(browser, 'copy')['Share'], '15.00% of all, 25.00% of the zoom')
    element(browser, 'copy').click()
    expect(layout(browser, 4), [('copy', 0, 1000)])
    browser.find('#back').click()
    expect(browser.texts('#zoomed'), ['Zoomed to 60.00%: parse'])
    element(browser, 'app').click()
    expect(layout(browser, 1), [('app', 0, 1000)])
    browser.find('#reset').click()
    expect(layout(browser, 1), [('app', 0, 900), ('helper', 900, 100)])


def test_search(browser):
    draw(browser, STACKS)
    expect(search(browser, 'parse'), 'Text matches 60.00% of all')
    expect(with_class(browser, 'match'), ['parse', 'parse'])
    expect(search(browser, ' copy '), 'Text matches 35.00% of all')
    expect(search(browser, 'operator()'), 'Text matches 10.00% of all')
    expect(search(browser, 'copy|^write$'), 'Regular expression matches 55.00% of all')
    expect(with_class(browser, 'match'), ['copy', 'copy', 'write'])
    expect(search(browser, 'Parse'), 'No match')
    expect(search(browser, 'all'), 'No match')
    expect(search(browser, 'a[('), 'No match; nor is this a valid regular expression')
    expect(with_class(browser, 'match'), [])
    search(browser, 'write')
    browser.press(Keys.ENTER)
    expect(layout(browser, 3), [('write', 0, 1000)])


def test_endless_expression_is_stopped(browser):
    draw(browser, [(1, 'app', 'u' + 'a' * 80 + '!')])
    assert 'takes too long' in search(browser, '^(a+)+$')
    expect(search(browser, '^a+!$'), 'Regular expression matches 100.00% of all')


def test_details_and_kinds(browser):
    draw(browser, STACKS)
    expect(hover(browser, 'parse'), {
        'Name': 'parse', 'Share': '60.00%', 'Self': '25.00%', 'Weight': '600 cycles',
        'Samples': '9', 'Object': 'program'})
    expect(hover(browser, 'sys_write')['Object'], 'vmlinux (kernel)')
    looks = set()
    for kind, text in ('kernel', 'sys_write'), ('inlined', 'copy'), ('unnamed', 'program+0x1f0'):
        expect(with_class(browser, kind), [text])
        assert kind in browser.texts('#legend li')
        looks.add(browser.find(f'#legend .{kind}').value_of_css_property('background'))
    looks.add(browser.find('#legend i:not([class])').value_of_css_property('background'))
    expect(len(looks), 4)


def test_keys(browser):
    draw(browser, STACKS)
    browser.press(*[Keys.UP] * 4)
    expect(details(browser)['Name'], 'parse')
    browser.press(Keys.RIGHT, Keys.ENTER)
    expect(layout(browser, 3), [('write', 0, 1000)])
    browser.press(Keys.DOWN, Keys.ENTER, Keys.BACKSPACE)
    expect(layout(browser, 3), [('write', 0, 1000)])
    browser.press(Keys.ESCAPE, '/helper')
    expect(layout(browser, 1), [('app', 0, 900), ('helper', 900, 100)])
    expect(with_class(browser, 'match'), ['helper'])


def test_events_and_caveats(browser):
    draw(browser, STACKS)
    expect(browser.texts('#event, #caveats'), [])
    draw(browser, [], 'title', '7 samples were lost', faults=[(4, 'app', 'utouch')], loads=STACKS)
    expect(browser.texts('#caveats li'), ['7 samples were lost'])
    expect(layout(browser, 2), [('touch', 0, 1000)])
    expect(search(browser, 'write'), 'No match')
    Select(browser.find('#event')).select_by_visible_text('loads')
    expect(browser.texts('#matched'), ['Text matches 20.00% of all'])
    expect(browser.find('#event').get_property('length'), 2)


def test_no_samples(browser):
    draw(browser, [])
    expect(browser.texts('#empty, #graph'), ['There are no samples to show.'])
    browser.find('#viewport').send_keys(Keys.UP, Keys.ENTER, Keys.ESCAPE)


def test_odd_names_stay_text(browser):
    names = {name: name for name in [
        '</script><img src=x onerror=alert(1)>', '<!--<script>', '"\'`${x}\\u0041&amp;',
        '__proto__', 'constructor', '@DATA@', 'a;b, c', '\u6f22\U0001f525']}
    names.update({'\udcff\udcc0': r'\xff\xc0', '\x1b[2J\r': r'\x1b[2J\x0d',
                  'a\u202eb\u2028': r'a\xe2\x80\xaeb\xe2\x80\xa8'})
    title = '</title></script><b>\udcff'
    draw(browser, [], title, title, **{title: [(1, name, 'u' + name) for name in names]})
    for level in 1, 2:
        expect(sorted(text for text, *_ in layout(browser, level)), sorted(names.values()))
    shown = r'</title></script><b>\xff'
    expect([browser.driver.title, *browser.texts('h1, #caveats li')], [shown] * 3)
    assert browser.texts('#summary')[0].endswith(shown)
    for name in names.values():
        expect(hover(browser, name)['Name'], name)
    expect(search(browser, '__proto__'), 'Text matches 9.09% of all')
    expect(browser.texts('img, b'), [])


def test_policy_stops_other_scripts(browser):
    draw(browser, STACKS)
    browser.run('const script = document.createElement("script");'
                'script.textContent = "window.ran = true"; document.body.append(script)')
    expect(browser.run('return window.ran'), None)
    assert 'Content Security Policy' in ''.join(browser.console())


def test_dark_and_light(browser):
    draw(browser, STACKS)
    for scheme in 'dark', 'light':
        browser.prefer(scheme)
        paper, ink = (int(browser.find('body').value_of_css_property(name)[5:].split(',')[0])
                      for name in ('background-color', 'color'))
        assert (paper - ink) * (1 if scheme == 'light' else -1) > 150, (scheme, paper, ink)


def test_weights_beyond_doubles(browser):
    draw(browser, [(2 ** 63 + 1, 'app', 'uhuge'), (1, 'app', 'utiny', 'ua'),
                   (3, 'app', 'utiny', 'ub')])
    expect(hover(browser, 'huge')['Weight'], f'{2 ** 63 + 1:,} cycles')
    expect(hover(browser, 'all')['Weight'], f'{2 ** 63 + 5:,} cycles')
    expect(search(browser, 'tiny'), 'Text matches <0.01% of all')
    expect([box.level for box in boxes(browser) if 'match' in box.classes], [2])
    browser.press(Keys.ENTER)
    expect(layout(browser, 3), [('a', 0, 250), ('b', 250, 750)])


def test_deep_chains(browser):
    frames = [f'uf{level}' for level in range(2, 16000)]
    draw(browser, [(1, 'app', *frames, 'uleft'), (3, 'app', *frames, 'uright')])
    assert len(boxes(browser)) < 100
    browser.run('document.getElementById("viewport").scrollTop = -1e9')
    browser.until(lambda: element(browser, 'right'))
    expect(layout(browser, 16000), [('left', 0, 250), ('right', 250, 750)])
    expect(search(browser, 'f8000'), 'Text matches 100.00% of all')
    browser.press(Keys.ENTER)
    expect(hover(browser, 'f8000')['Share'], '100.00% of all, 100.00% of the zoom')


def test_a_million_stacks(browser):
    # 1 + 100 + 10,000 boxes are heavier than any of the million leaves, which weigh 1 or 3.
    draw(browser, ((3 if n % 10 < 4 else 1, 'app', f'ua{n // 10000}', f'ub{n // 100 % 100}',
                    f'u{"heavy" if n % 10 < 4 else "light"}{n % 100}') for n in range(10 ** 6)))
    left_out = 10101 + 10 ** 6 - 500000
    assert (f'leaves out {left_out:,}, so {left_out / 1800000:.2%} of the weight'
            in browser.texts('#caveats li')[0])
    assert len(boxes(browser)) < 1000
    expect(search(browser, 'heavy'), 'Text matches at least 66.67% of all')
    expect(search(browser, '^a99$'), 'Regular expression matches at least 1.00% of all')
    browser.press(Keys.ENTER)
    expect(len(layout(browser, 3)), 100)


run_tests(globals())
