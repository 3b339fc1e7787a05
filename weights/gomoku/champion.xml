<?xml version='1.0' encoding='UTF-8'?>
<EvaluationWeights Version="3" ML-Type="TD-Leaf-Lambda">
  <Parameters>
    <Name>champion</Name>
    <NumWeights>86</NumWeights>
    <Game size="11">gomoku</Game>
    <Features>patterns</Features>
    <Scale>1.0</Scale>
  </Parameters>
  <Provenance Method="tdleaf" Script="scripts/train_champions.py" Games="48000"/>
  <Search>
    <Parameter Name="reduction">0.1944</Parameter>
    <Parameter Name="reduction_growth">0.5442</Parameter>
    <Parameter Name="reduction_not_improving">0.1962</Parameter>
    <Parameter Name="relief_by_history">1.944</Parameter>
    <Parameter Name="relief_when_sharp">1.749</Parameter>
    <Parameter Name="reverse_futility_risk">0.03342</Parameter>
    <Parameter Name="futility_risk">0.1178</Parameter>
    <Parameter Name="late_move_pruning_risk">0.04419</Parameter>
    <Parameter Name="reverse_futility_caution">1.844</Parameter>
    <Parameter Name="futility_fade">0.2691</Parameter>
    <Parameter Name="margin">0.09106</Parameter>
    <Parameter Name="aspiration">0.1141</Parameter>
    <Parameter Name="history_step">263.0</Parameter>
    <Parameter Name="forced_extension">0.9891</Parameter>
    <Parameter Name="breadth">0.01507</Parameter>
  </Search>
  <Weights>
    <Weight Index="0" Name="must_block">-3.0287195205688477</Weight>
    <Weight Index="1" Name="enemy_open_four">0.04835868817608637</Weight>
    <Weight Index="2" Name="free.tempo">0.0022830256260931493</Weight>
    <Weight Index="3" Name="free.edge">-0.004934093038661855</Weight>
    <Weight Index="4" Name="free.own_two">0.03711140159167755</Weight>
    <Weight Index="5" Name="free.own_capped_three">-0.01962419054165388</Weight>
    <Weight Index="6" Name="free.own_double_two">0.10320885072765927</Weight>
    <Weight Index="7" Name="free.own_capped_three_and_two">0.029169534363520405</Weight>
    <Weight Index="8" Name="free.own_double_capped_three">-0.029463537803991288</Weight>
    <Weight Index="9" Name="free.own_three">-0.0829149790074091</Weight>
    <Weight Index="10" Name="free.own_three_and_two">-0.04325014996756088</Weight>
    <Weight Index="11" Name="free.own_three_and_capped_three">-0.018152213907933267</Weight>
    <Weight Index="12" Name="free.own_double_three">0.793371044958664</Weight>
    <Weight Index="13" Name="free.own_four">-0.014023673539344854</Weight>
    <Weight Index="14" Name="free.own_four_and_two">0.01068079603105505</Weight>
    <Weight Index="15" Name="free.own_four_and_capped_three">0.03450296358301837</Weight>
    <Weight Index="16" Name="free.own_four_and_three">0.11635804814836781</Weight>
    <Weight Index="17" Name="free.enemy_two">-0.015513583151739053</Weight>
    <Weight Index="18" Name="free.enemy_capped_three">0.03614886312594808</Weight>
    <Weight Index="19" Name="free.enemy_double_two">0.0008900840589484506</Weight>
    <Weight Index="20" Name="free.enemy_capped_three_and_two">-0.0284590979071607</Weight>
    <Weight Index="21" Name="free.enemy_double_capped_three">-0.0033477548782208633</Weight>
    <Weight Index="22" Name="free.enemy_three">0.07196572175661241</Weight>
    <Weight Index="23" Name="free.enemy_three_and_two">-0.005256298416831266</Weight>
    <Weight Index="24" Name="free.enemy_three_and_capped_three">-0.021656720864523485</Weight>
    <Weight Index="25" Name="free.enemy_double_three">0.0</Weight>
    <Weight Index="26" Name="free.enemy_four">0.022782804000865606</Weight>
    <Weight Index="27" Name="free.enemy_four_and_two">0.0024284945817450664</Weight>
    <Weight Index="28" Name="free.enemy_four_and_capped_three">-0.026681618777728004</Weight>
    <Weight Index="29" Name="free.enemy_four_and_three">0.0</Weight>
    <Weight Index="30" Name="pressed.tempo">0.43059046268463136</Weight>
    <Weight Index="31" Name="pressed.edge">0.009294861676374234</Weight>
    <Weight Index="32" Name="pressed.own_two">0.05505981804269933</Weight>
    <Weight Index="33" Name="pressed.own_capped_three">0.08411892621960848</Weight>
    <Weight Index="34" Name="pressed.own_double_two">0.05016862646776684</Weight>
    <Weight Index="35" Name="pressed.own_capped_three_and_two">0.05636243844895541</Weight>
    <Weight Index="36" Name="pressed.own_double_capped_three">-0.018033169600192547</Weight>
    <Weight Index="37" Name="pressed.own_three">0.04412144924665668</Weight>
    <Weight Index="38" Name="pressed.own_three_and_two">0.13863768921801345</Weight>
    <Weight Index="39" Name="pressed.own_three_and_capped_three">0.07407684730131586</Weight>
    <Weight Index="40" Name="pressed.own_double_three">0.35890209674835205</Weight>
    <Weight Index="41" Name="pressed.own_four">0.04507739176843454</Weight>
    <Weight Index="42" Name="pressed.own_four_and_two">0.050908678247490534</Weight>
    <Weight Index="43" Name="pressed.own_four_and_capped_three">0.1730816126614691</Weight>
    <Weight Index="44" Name="pressed.own_four_and_three">-0.03365838602185249</Weight>
    <Weight Index="45" Name="pressed.enemy_two">0.00604899085647523</Weight>
    <Weight Index="46" Name="pressed.enemy_capped_three">0.05491265699174723</Weight>
    <Weight Index="47" Name="pressed.enemy_double_two">-0.03225682882507539</Weight>
    <Weight Index="48" Name="pressed.enemy_capped_three_and_two">-0.03160100898916223</Weight>
    <Weight Index="49" Name="pressed.enemy_double_capped_three">0.034755641222966364</Weight>
    <Weight Index="50" Name="pressed.enemy_three">-0.015550282190192792</Weight>
    <Weight Index="51" Name="pressed.enemy_three_and_two">-0.11656933108365536</Weight>
    <Weight Index="52" Name="pressed.enemy_three_and_capped_three">-0.07419965690456745</Weight>
    <Weight Index="53" Name="pressed.enemy_double_three">-0.4959552487991547</Weight>
    <Weight Index="54" Name="pressed.enemy_four">-0.053837169631577746</Weight>
    <Weight Index="55" Name="pressed.enemy_four_and_two">0.02729057938491525</Weight>
    <Weight Index="56" Name="pressed.enemy_four_and_capped_three">-0.24487427473068235</Weight>
    <Weight Index="57" Name="pressed.enemy_four_and_three">-0.41488118633210574</Weight>
    <Weight Index="58" Name="defending.tempo">0.6778535842895508</Weight>
    <Weight Index="59" Name="defending.edge">0.01046758808958421</Weight>
    <Weight Index="60" Name="defending.own_two">0.07855128177477337</Weight>
    <Weight Index="61" Name="defending.own_capped_three">0.10579693744661554</Weight>
    <Weight Index="62" Name="defending.own_double_two">0.06589883824718278</Weight>
    <Weight Index="63" Name="defending.own_capped_three_and_two">0.038930250730054426</Weight>
    <Weight Index="64" Name="defending.own_double_capped_three">-0.020226539793898202</Weight>
    <Weight Index="65" Name="defending.own_three">-0.0038269974152706798</Weight>
    <Weight Index="66" Name="defending.own_three_and_two">0.07224292901086328</Weight>
    <Weight Index="67" Name="defending.own_three_and_capped_three">0.0714012356291803</Weight>
    <Weight Index="68" Name="defending.own_double_three">0.1571250541366857</Weight>
    <Weight Index="69" Name="defending.own_four">0.03597840897679621</Weight>
    <Weight Index="70" Name="defending.own_four_and_two">-0.07740899544692556</Weight>
    <Weight Index="71" Name="defending.own_four_and_capped_three">0.17413997700393882</Weight>
    <Weight Index="72" Name="defending.own_four_and_three">0.329717481136322</Weight>
    <Weight Index="73" Name="defending.enemy_two">0.020792090231851204</Weight>
    <Weight Index="74" Name="defending.enemy_capped_three">0.05435529781759101</Weight>
    <Weight Index="75" Name="defending.enemy_double_two">-0.045621201752011176</Weight>
    <Weight Index="76" Name="defending.enemy_capped_three_and_two">-0.026003223285074463</Weight>
    <Weight Index="77" Name="defending.enemy_double_capped_three">0.01491604819988316</Weight>
    <Weight Index="78" Name="defending.enemy_three">-0.014012547641979603</Weight>
    <Weight Index="79" Name="defending.enemy_three_and_two">-0.029637091809958924</Weight>
    <Weight Index="80" Name="defending.enemy_three_and_capped_three">-0.04126717239572188</Weight>
    <Weight Index="81" Name="defending.enemy_double_three">-0.4563006760538222</Weight>
    <Weight Index="82" Name="defending.enemy_four">-0.0755174062424728</Weight>
    <Weight Index="83" Name="defending.enemy_four_and_two">0.0822392894413609</Weight>
    <Weight Index="84" Name="defending.enemy_four_and_capped_three">-0.0956214353035435</Weight>
    <Weight Index="85" Name="defending.enemy_four_and_three">-0.6595081069764125</Weight>
    <Table Name="free.own_cells" Encoding="float64le-zlib-base64">eJxjYACBkv1giqHRHkJPgtIrILTDYii/AEI3LITQHw5D+Yeg6qDqF8DE10H1tUPll0L5nRD7GmZD+esh9I9LELriIoRO2A6hJ1yF6j8IoT0uo7kL6l6FrVDxU1DxnVD+Fqj/AqA0DNRB+W1o4jBQBnXHFgi94wKUfwJqLtT8FVeg9mVA/bUc1Z8wkLALIl5wACofAaXn2WO3HwZ6sLuvYRpaOCRA6Too3U3AXDKBwga4ewDmwD9i</Table>
    <Table Name="free.enemy_cells" Encoding="float64le-zlib-base64">eJxjYACBBnswxZACpQv2Q4QnQ2iGdihdA6XLoPKLofQaqHgKhD6wCEpvhYrjAlP3o9JrIbTCTqh+mPlLIPSFQwTMWwaRfwDV37CdgHoCoGE6qj9h4fBgL5QP9eeDLVD6BH77DmyDys+A0AlbKHMfwwKo+5ZDw2sFheaRCC7c2w8AxdE9wQ==</Table>
    <Table Name="pressed.own_cells" Encoding="float64le-zlib-base64">eJxjYACBhP1gisEBSgdA6RJ7iPAmCM1QA6EbJkL5c6D0UQh9YBGU3welyyDmHFgDpZdB9U+GyrdC6AdbIHTCbgh94jLUvB0QuuAwVD1UHcwchrVQd8LABqj8Lqi7F0DNPQJVl4KmvgfNv2igYRbUnIUQ+sNBqL0noO7egOpuh8VQ+RK08ISBKntUe9uh4TENu/0MDTjEYQBqfsN8qLk5UPXNOPwz1R6/eUQCgXNw8wHIdkFm</Table>
    <Table Name="pressed.enemy_cells" Encoding="float64le-zlib-base64">eJxjYACBbnswxVCzH0IXQek+KN0FpVOgdAmUDoDQCvug/GVQejWETtgKoRtmQMx3uAiVhwGYObOg6qZC1Z2C8B9sgYovhtATTkPV50DUvbiCat4BmDug9jrshdJLIbQGmvoHuyD8ghNo7oKChK3QcJkPpbdBaAWo+TC6YQpE/MMBqDkNENrgFJr7oOGjsBsq3gzRt2AD1L/b0dzRBDV/Anb3OUDDuWHifhT1DzZBw38Dqr4GmD86sJvH0I1DHAeY83g/AN7EVto=</Table>
    <Table Name="defending.own_cells" Encoding="float64le-zlib-base64">eJyVkD0KAjEQRudm7hEsLS09gcgikspGhRX8wRU0IOyKjWBlo5tCtLTxAJYeQ3SeCwnbOM3jJV8mk4h8ql18IVFN2cBjfAcNHClNqjl7Zd3CIZzRZ4WP8S7sww7M4J38Bra474j3yM1xykzxWPefTj1iLrPw85LhUSFVZc+sr5Xmpkwu9Fsq3Ylc6v9L+Y+/+XL2Jz5lDwfBfKGH1eSdBz/ntng9OJ9Uv/Pfej3KPm9ZAECY</Table>
    <Table Name="defending.enemy_cells" Encoding="float64le-zlib-base64">eJyNkT0LQVEYx89H8BF8E+cjGI0Gg9lwM16yikG60+2SQZQkeYm6RwahdFOyKovRaBTP7xjO5L/8ep7zvJ5HqY+qmS9UMRaWhX4gNCP8JdiCM2F+L9Qd/EthaiOMJsKxET4uxFXoQ329Fb4S/FPiTsL0jnlWkPjFlTmor+DziF2HbWFwpr7dg7k1+/zk8S8he7BncsCeMwf9TJ98LXl+aG369Yhb029g8+jTEOoheQU7v3Mfqyz5EfW7vHvQhznnflZNx/5TN+5Ru8dvP89obA==</Table>
    <Table Name="contested" Encoding="float64le-zlib-base64">eJztnUlvFEcUx/sj+JjjfAQOubs/go8+zoGDDz6MUIRQhFCxmc0xxmFfGzA7BsfBbAlxs4QlCsSJkLKcLOXCkY8QKf3/VVwvNOMxXgb8/penqq6urql69bZaJsvm4+uZf0lZVHTuTkWLexUNR/V8Qs+nK9r3oqLZLeWrfHZbVOmjv1X07qzy9Z38muq/q/yfK9pQ/cV9PX+m56fTevpUfm5S9X2jco/U3vMVbT6saOsXPf+yorOqN6gd//VHb5U/pvao/gH9jkK/N/u2oqNqT9B7o0/1PFf+ddEZvf+d2ndO7T6r9GW9F0T7RFtp+3J9N0Cv6n21M5tKy4djVbuy3crfb37vPpOuwZvXVbnP/1b53ap3g9In1F8ah+KB2ndGv1P9QPtb6qdS6ULtbpWq72JFJ59rnB8rf8J8R+81X6T8U2rcS32nqfKzKldqHBris4bGJ5+m/3uTctlo2u/ZBdVz1vTfdpU7ICp+aWp8wlTaP8yDfOLd9ZWM5w7RfvU743qsZvz6avJz6pl5//utmvxF4jPNk2H456Dav0Vpzbcm8uR+Ou/DTfWT+nFS/BDOp/OY+VoiD27ovR+UvqT6Jaca6t/8ueEn1bMO+XNI+eLP/GpaT3zv+/Q72aR+J/P7JPPHjAM4ZX73RDqPwjmo5JTmXXZd3zlg6ttm5Mt60YH0O8jF/0HzIEL8Hb8zIjo0kz4H/eb9Or5sg4Ffq/f++Ev9fqeqN/9WdKI3+V4OXxxV/vZUXjXQU7RH/ZhfIK3yU2ZeKr8c17ijD+BXjU8hvdYQv5S0j/EbT+d90PgE5I/4Yt0j+E/viw+zvaLMZyEUKic5n59XelDltqh/CsZRz8dr+OArk59Tn+h6U76d3IDf+0x9A23e+0Awz1sv9Z3bmj/wEfMHfhlO529+jvEz/Ey/NFUf9dC/R5Rmnt4U/1DPZr130vSL+r0sTHsu9Cbl0DPZsPI3qb3i14A82aQ08j43v8OiiZww5Rinr0z+YE19dv5/KAy/rxg0zwNyoD+l2MnId+yIIPs62mniiyA9Ee0B9B72ofiuRE5tTed1dkX0PPNTz2Wn5Mh76Q30Cu2I44sdt9P8LsmJyCcLtBMj0O9LhS+WuL4Vxqz0wOwTjQNyeRf9q3l7yfAP8hn9L/5pwieMp/iyiX16Su8hL+g/+ELyJNoFyCfZTeGI0oPIEcmpw/CF8qWXYjuOp/KmHFf55iLHb30q72I9BxfGj3G+Di6sfLeiT3YAfmSYrvqhQE5onIvb6B+NF/pspyhyG/uTcR5TPZInPS9V3/eq54wo+kbyLpeflm1UvSNGD8negf/CqJ5vVH5QGj2JvEFvIIccH4S3P1X92JBfPPtjlX4r2hQ/5fc1TrJjmtg/UxWd47loeUPl7iqN/SN+y6fhN/QT/KHxx57AD9yj5/i3yEf8jH7DJ8gF+HvM8Iv1XxyLwtwTjbv0Bf5WOKn+xe5XnCJIj4Wz6fgRJ8uxa46m+oU4HnJltGScxV/YT1D00Reqb4j2iWIfyU8Jp1P+wa+O/h78hL84XMM/7eybdvbKasu1unkRet//fJFo4cdurmhxS3JjyvQz8mOPyiE/5Lcjj9Bb6Pdc+o44dRblDvaI0tgBZ0ib34m86Td8AH9bfwj7BL2InYzdtnUmWxbsWKZ6uxXYFYrzld9JnyEfjovKji3lHzUeaJ5fNOMuPsxYP2C9Q3HIQvIpjDKepr+xK228BL7BDobfbJwEDBg5ZeOzjiXBKHFcxlP+Q/hGdg1xN+S24jIZ+mI/+iLVQ7Ee4nnnjN0jv3runtLYyYOGPyzQqxbHa/Idy4rWK/W75jv2bxzva+KPK+gjySH8a/SI1RPSJyH6P8pfZJzc0Z0IVr7jDxNXwQ9H7m/w8XfMg+UH+dExniLk0kPIobj+SRwGu0XPWf+I8WO+w7pgq0bf2PWbOrgc6w4QH5E/lF8U/2g9inh0kH8V1zOItxKnIb6CvCIuI7s5xgNYZ9pt+AM/ijgO/EU8Oa6Dke/2TjegVHwPfiiJ/2n9nXXSUvHi4qHytR+gZL2DuAd+tPzjnDgRdhL8av3zIaXhT1AnpxxdgZ7fU7/n7Ysq3VJccd3P4pvnkj+PRPF3WH8YN3KB+Ms2w1cL1Ts7nW8+BjSeGjtHcUP2t7AOkUmvER+L+0L3pH56kN/e8xh/Xu9hpzdr+Ej8Rhw7gnjBmNFv7fYrbDLluxWdrv93GRrYufKvcqWxf/HD+iR/sI9YL43rE1r3iPt3iFvvFd1lxrEuzl/HF0Md9rOvb60I+l6l83md9FOm+HKhOGIhuVRqvzP8gdyJ65zstyH+x34c95c+Tdh999JH7I9h3arnmfiKuLP8p/KmmeesO6yvmf/IhY0uHz4J/GTsCdkZc5Mmn/1aYzVypG6ft2Ntwe6TcTg6QK79G/hh2SVjF7PfgnMqxJOJB27Bj1I+594OG/nUafzP2tt72sg7Kw/t/o61iiX2R+P+C9JXNP630nhfj+zqeA6H/RqbzDjt0PvEARm3Dabd4x3+Dmt/L9Qedz9sWZGbczfElxvwj+ZxjDOzvwe/qu58SvS7TPzQou59x8cBKxc4z679X5wbDjfSOGHEPvM+6/fs8yNeuLmGT3wd66NGEzkjP6tkvYo4DuvmuZEnncLjPw6How1YvwonsIO0rsF6vK+HO+ajMPyAnrLret2+DulwOByOtQ38bfb3cP8KaY/jOt6DeN8P8T/u/ePeDM7ltLtnYrXuo3GsLMz9VOwbjOd8odtq9mV4XMcxD2/+lHxhXw/8Qlz5mOEf98sc81Do/AX3IQTueeJeHe4HYN3U1yfXNoz8CDqP3tR5nXi+gvMWdr29Dtg/o85fawkFcWbsY9bH/d4KxwLAvUvlJbMPbCS1gxyOd2LE5YzD4VgdxHtWtY81yiP0lu+vd8yHiRM3uB+Be725f5L96ns75J+6++U6RLD/Z+LoDth4Muf64KsTLm8cHUD3PeWXxTdDhp8We1+7Y23A7od3OByOlYLfa+D4EAy7n+NwOByOjw9xn4b9/0ziRMv1vyOOTwLxft4BQ8FC/5/I7ai1CXufwWL3wa/2vujV/v4aRW7v5fH9zY73wd7fYv9/2uFwOFYK7PPxcxUOh8PhcDgcDofD4XA4HA6HwyC81vl33UMfRPnf7YbupS+m0/MYOf9PeSi95yXeF8T5LfN/UPFehty8v4v6Ob9ono+Y9yzarftu8fXVJcEN70fHkuAf6sOP3g==</Table>
  </Weights>
</EvaluationWeights>
