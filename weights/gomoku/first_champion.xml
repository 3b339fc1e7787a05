<?xml version='1.0' encoding='UTF-8'?>
<EvaluationWeights Version="1" ML-Type="TD-Leaf-Lambda">
  <Parameters>
    <Name>champion</Name>
    <NumWeights>86</NumWeights>
    <Game size="11">gomoku</Game>
    <Features>standard</Features>
    <Scale>1.0</Scale>
  </Parameters>
  <Provenance Method="tdleaf" Seed="2" Games="6400" Init="tdleaf"/>
  <Weights>
    <Weight Index="0" Name="must_block">-3.589170991161917</Weight>
    <Weight Index="1" Name="enemy_open_four">-0.7457718344211298</Weight>
    <Weight Index="2" Name="free.tempo">0.012118862574048433</Weight>
    <Weight Index="3" Name="free.edge">0.0031122114861340928</Weight>
    <Weight Index="4" Name="free.own_two">0.08734606552305495</Weight>
    <Weight Index="5" Name="free.own_capped_three">0.08424028480494337</Weight>
    <Weight Index="6" Name="free.own_double_two">0.11294073846139255</Weight>
    <Weight Index="7" Name="free.own_capped_three_and_two">0.09415912733069669</Weight>
    <Weight Index="8" Name="free.own_double_capped_three">0.08200020160929479</Weight>
    <Weight Index="9" Name="free.own_three">0.11623251500368235</Weight>
    <Weight Index="10" Name="free.own_three_and_two">0.21933492402462154</Weight>
    <Weight Index="11" Name="free.own_three_and_capped_three">0.17791506037163182</Weight>
    <Weight Index="12" Name="free.own_double_three">0.6772424088749732</Weight>
    <Weight Index="13" Name="free.own_four">0.12324767544438042</Weight>
    <Weight Index="14" Name="free.own_four_and_two">0.23800487591022368</Weight>
    <Weight Index="15" Name="free.own_four_and_capped_three">0.09732113171894698</Weight>
    <Weight Index="16" Name="free.own_four_and_three">0.040473529158942964</Weight>
    <Weight Index="17" Name="free.enemy_two">-0.06723190085954142</Weight>
    <Weight Index="18" Name="free.enemy_capped_three">-0.06076139987261561</Weight>
    <Weight Index="19" Name="free.enemy_double_two">-0.0596910739102232</Weight>
    <Weight Index="20" Name="free.enemy_capped_three_and_two">-0.1063035707950735</Weight>
    <Weight Index="21" Name="free.enemy_double_capped_three">-0.08825583395543048</Weight>
    <Weight Index="22" Name="free.enemy_three">-0.0987921311488631</Weight>
    <Weight Index="23" Name="free.enemy_three_and_two">-0.10848180800902897</Weight>
    <Weight Index="24" Name="free.enemy_three_and_capped_three">-0.12366516743450856</Weight>
    <Weight Index="25" Name="free.enemy_double_three">0.0</Weight>
    <Weight Index="26" Name="free.enemy_four">-0.09370693879987879</Weight>
    <Weight Index="27" Name="free.enemy_four_and_two">-0.15009613624004012</Weight>
    <Weight Index="28" Name="free.enemy_four_and_capped_three">-0.12476673395565527</Weight>
    <Weight Index="29" Name="free.enemy_four_and_three">0.0</Weight>
    <Weight Index="30" Name="pressed.tempo">0.3848128932517445</Weight>
    <Weight Index="31" Name="pressed.edge">0.013571479524385168</Weight>
    <Weight Index="32" Name="pressed.own_two">0.1036979577415998</Weight>
    <Weight Index="33" Name="pressed.own_capped_three">0.14491760021096095</Weight>
    <Weight Index="34" Name="pressed.own_double_two">0.11812011255029191</Weight>
    <Weight Index="35" Name="pressed.own_capped_three_and_two">0.12218751451018248</Weight>
    <Weight Index="36" Name="pressed.own_double_capped_three">0.10123031168131848</Weight>
    <Weight Index="37" Name="pressed.own_three">0.15862916623366563</Weight>
    <Weight Index="38" Name="pressed.own_three_and_two">0.21657019693185184</Weight>
    <Weight Index="39" Name="pressed.own_three_and_capped_three">0.18593905914418046</Weight>
    <Weight Index="40" Name="pressed.own_double_three">0.550251036662406</Weight>
    <Weight Index="41" Name="pressed.own_four">0.21449451509602302</Weight>
    <Weight Index="42" Name="pressed.own_four_and_two">0.3335254293574914</Weight>
    <Weight Index="43" Name="pressed.own_four_and_capped_three">0.1944807949621335</Weight>
    <Weight Index="44" Name="pressed.own_four_and_three">0.10198924721481109</Weight>
    <Weight Index="45" Name="pressed.enemy_two">-0.05028044579669169</Weight>
    <Weight Index="46" Name="pressed.enemy_capped_three">-0.05200334938991691</Weight>
    <Weight Index="47" Name="pressed.enemy_double_two">-0.08135838036007402</Weight>
    <Weight Index="48" Name="pressed.enemy_capped_three_and_two">-0.13073344967784273</Weight>
    <Weight Index="49" Name="pressed.enemy_double_capped_three">-0.13278902097367346</Weight>
    <Weight Index="50" Name="pressed.enemy_three">-0.21019852945765322</Weight>
    <Weight Index="51" Name="pressed.enemy_three_and_two">-0.18827323429481668</Weight>
    <Weight Index="52" Name="pressed.enemy_three_and_capped_three">-0.19401496523017164</Weight>
    <Weight Index="53" Name="pressed.enemy_double_three">-0.453054960908709</Weight>
    <Weight Index="54" Name="pressed.enemy_four">-0.17068034562887277</Weight>
    <Weight Index="55" Name="pressed.enemy_four_and_two">-0.2133458490905648</Weight>
    <Weight Index="56" Name="pressed.enemy_four_and_capped_three">-0.2406682660947257</Weight>
    <Weight Index="57" Name="pressed.enemy_four_and_three">-0.5974387249819223</Weight>
    <Weight Index="58" Name="defending.tempo">0.7383871884563552</Weight>
    <Weight Index="59" Name="defending.edge">0.008427716286225646</Weight>
    <Weight Index="60" Name="defending.own_two">0.15519390693691806</Weight>
    <Weight Index="61" Name="defending.own_capped_three">0.17644726864703103</Weight>
    <Weight Index="62" Name="defending.own_double_two">0.07771874236876622</Weight>
    <Weight Index="63" Name="defending.own_capped_three_and_two">0.08884962998170941</Weight>
    <Weight Index="64" Name="defending.own_double_capped_three">0.07971315780440316</Weight>
    <Weight Index="65" Name="defending.own_three">0.15374979815339532</Weight>
    <Weight Index="66" Name="defending.own_three_and_two">0.11750822468270757</Weight>
    <Weight Index="67" Name="defending.own_three_and_capped_three">0.1032153748160717</Weight>
    <Weight Index="68" Name="defending.own_double_three">0.14905485368293328</Weight>
    <Weight Index="69" Name="defending.own_four">0.17848737131767334</Weight>
    <Weight Index="70" Name="defending.own_four_and_two">0.19846678573620447</Weight>
    <Weight Index="71" Name="defending.own_four_and_capped_three">0.1911258049642658</Weight>
    <Weight Index="72" Name="defending.own_four_and_three">0.23743818237589218</Weight>
    <Weight Index="73" Name="defending.enemy_two">-0.060945942953334664</Weight>
    <Weight Index="74" Name="defending.enemy_capped_three">-0.0639780334709592</Weight>
    <Weight Index="75" Name="defending.enemy_double_two">-0.09932964672123776</Weight>
    <Weight Index="76" Name="defending.enemy_capped_three_and_two">-0.12521570522986766</Weight>
    <Weight Index="77" Name="defending.enemy_double_capped_three">-0.11122924637756285</Weight>
    <Weight Index="78" Name="defending.enemy_three">-0.13755509619091957</Weight>
    <Weight Index="79" Name="defending.enemy_three_and_two">-0.18771257468723246</Weight>
    <Weight Index="80" Name="defending.enemy_three_and_capped_three">-0.21175051221124142</Weight>
    <Weight Index="81" Name="defending.enemy_double_three">-0.3259517477796337</Weight>
    <Weight Index="82" Name="defending.enemy_four">-0.3252204841455606</Weight>
    <Weight Index="83" Name="defending.enemy_four_and_two">-0.25428434989246634</Weight>
    <Weight Index="84" Name="defending.enemy_four_and_capped_three">-0.2698061097301303</Weight>
    <Weight Index="85" Name="defending.enemy_four_and_three">-0.472525343931589</Weight>
  </Weights>
</EvaluationWeights>
