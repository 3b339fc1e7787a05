<?xml version='1.0' encoding='UTF-8'?>
<EvaluationWeights Version="1" ML-Type="TD-Leaf-Lambda">
  <Parameters>
    <Name>standard</Name>
    <NumWeights>86</NumWeights>
    <Game size="11">gomoku</Game>
    <Features>standard</Features>
    <Scale>1.0</Scale>
  </Parameters>
  <Provenance Method="tdleaf" Seed="1" Games="12800"/>
  <Weights>
    <Weight Index="0" Name="must_block">-2.812402809376583</Weight>
    <Weight Index="1" Name="enemy_open_four">-0.8077414877632398</Weight>
    <Weight Index="2" Name="free.tempo">0.00875514151670783</Weight>
    <Weight Index="3" Name="free.edge">-0.0010297982776825078</Weight>
    <Weight Index="4" Name="free.own_two">0.09602955927003778</Weight>
    <Weight Index="5" Name="free.own_capped_three">0.09640626863207152</Weight>
    <Weight Index="6" Name="free.own_double_two">0.13894819715183154</Weight>
    <Weight Index="7" Name="free.own_capped_three_and_two">0.10314846014995263</Weight>
    <Weight Index="8" Name="free.own_double_capped_three">0.08793173303350595</Weight>
    <Weight Index="9" Name="free.own_three">0.1682431304478874</Weight>
    <Weight Index="10" Name="free.own_three_and_two">0.2710611805881573</Weight>
    <Weight Index="11" Name="free.own_three_and_capped_three">0.2062527022454554</Weight>
    <Weight Index="12" Name="free.own_double_three">0.8035696542657927</Weight>
    <Weight Index="13" Name="free.own_four">0.1588078193809337</Weight>
    <Weight Index="14" Name="free.own_four_and_two">0.3011338669618768</Weight>
    <Weight Index="15" Name="free.own_four_and_capped_three">0.12012565875067971</Weight>
    <Weight Index="16" Name="free.own_four_and_three">-0.07298038974900478</Weight>
    <Weight Index="17" Name="free.enemy_two">-0.06490281343983563</Weight>
    <Weight Index="18" Name="free.enemy_capped_three">-0.07748709248886254</Weight>
    <Weight Index="19" Name="free.enemy_double_two">-0.0785767218834236</Weight>
    <Weight Index="20" Name="free.enemy_capped_three_and_two">-0.10942332529691505</Weight>
    <Weight Index="21" Name="free.enemy_double_capped_three">-0.09865025525837828</Weight>
    <Weight Index="22" Name="free.enemy_three">-0.14711487826606798</Weight>
    <Weight Index="23" Name="free.enemy_three_and_two">-0.18072422463997825</Weight>
    <Weight Index="24" Name="free.enemy_three_and_capped_three">-0.1507969881134275</Weight>
    <Weight Index="25" Name="free.enemy_double_three">0.0</Weight>
    <Weight Index="26" Name="free.enemy_four">-0.12115164558520815</Weight>
    <Weight Index="27" Name="free.enemy_four_and_two">-0.21757754827377668</Weight>
    <Weight Index="28" Name="free.enemy_four_and_capped_three">-0.17564750842921245</Weight>
    <Weight Index="29" Name="free.enemy_four_and_three">0.0</Weight>
    <Weight Index="30" Name="pressed.tempo">0.31629958779872475</Weight>
    <Weight Index="31" Name="pressed.edge">0.008605977834457159</Weight>
    <Weight Index="32" Name="pressed.own_two">0.08220941823552892</Weight>
    <Weight Index="33" Name="pressed.own_capped_three">0.1538191041016294</Weight>
    <Weight Index="34" Name="pressed.own_double_two">0.109260306690443</Weight>
    <Weight Index="35" Name="pressed.own_capped_three_and_two">0.11185963099295194</Weight>
    <Weight Index="36" Name="pressed.own_double_capped_three">0.11666167046557992</Weight>
    <Weight Index="37" Name="pressed.own_three">0.21761759837711903</Weight>
    <Weight Index="38" Name="pressed.own_three_and_two">0.2775696139038476</Weight>
    <Weight Index="39" Name="pressed.own_three_and_capped_three">0.23195089787283946</Weight>
    <Weight Index="40" Name="pressed.own_double_three">0.45800056422934987</Weight>
    <Weight Index="41" Name="pressed.own_four">0.26302453822064775</Weight>
    <Weight Index="42" Name="pressed.own_four_and_two">0.4209900001752847</Weight>
    <Weight Index="43" Name="pressed.own_four_and_capped_three">0.1761790885152115</Weight>
    <Weight Index="44" Name="pressed.own_four_and_three">0.023820760041129915</Weight>
    <Weight Index="45" Name="pressed.enemy_two">-0.03126668969848696</Weight>
    <Weight Index="46" Name="pressed.enemy_capped_three">-0.04226811629056241</Weight>
    <Weight Index="47" Name="pressed.enemy_double_two">-0.08873246510799017</Weight>
    <Weight Index="48" Name="pressed.enemy_capped_three_and_two">-0.11256091579531904</Weight>
    <Weight Index="49" Name="pressed.enemy_double_capped_three">-0.12123494893146271</Weight>
    <Weight Index="50" Name="pressed.enemy_three">-0.26393966424718457</Weight>
    <Weight Index="51" Name="pressed.enemy_three_and_two">-0.27309786066449315</Weight>
    <Weight Index="52" Name="pressed.enemy_three_and_capped_three">-0.21461869455711194</Weight>
    <Weight Index="53" Name="pressed.enemy_double_three">-0.4808530295875137</Weight>
    <Weight Index="54" Name="pressed.enemy_four">-0.165906192971418</Weight>
    <Weight Index="55" Name="pressed.enemy_four_and_two">-0.28506369349525</Weight>
    <Weight Index="56" Name="pressed.enemy_four_and_capped_three">-0.3204318611564475</Weight>
    <Weight Index="57" Name="pressed.enemy_four_and_three">-0.7927012284340316</Weight>
    <Weight Index="58" Name="defending.tempo">0.6311714852121121</Weight>
    <Weight Index="59" Name="defending.edge">0.005953540099374515</Weight>
    <Weight Index="60" Name="defending.own_two">0.14641360235341974</Weight>
    <Weight Index="61" Name="defending.own_capped_three">0.1865011867700482</Weight>
    <Weight Index="62" Name="defending.own_double_two">0.0793620245298527</Weight>
    <Weight Index="63" Name="defending.own_capped_three_and_two">0.07571749101179535</Weight>
    <Weight Index="64" Name="defending.own_double_capped_three">0.045943272886519566</Weight>
    <Weight Index="65" Name="defending.own_three">0.2219490095439028</Weight>
    <Weight Index="66" Name="defending.own_three_and_two">0.18982468736298072</Weight>
    <Weight Index="67" Name="defending.own_three_and_capped_three">0.12129668543738653</Weight>
    <Weight Index="68" Name="defending.own_double_three">0.1443624324408709</Weight>
    <Weight Index="69" Name="defending.own_four">0.2028772906880672</Weight>
    <Weight Index="70" Name="defending.own_four_and_two">0.26145718895542863</Weight>
    <Weight Index="71" Name="defending.own_four_and_capped_three">0.2536010999138761</Weight>
    <Weight Index="72" Name="defending.own_four_and_three">0.2808681720935111</Weight>
    <Weight Index="73" Name="defending.enemy_two">-0.03376908521947698</Weight>
    <Weight Index="74" Name="defending.enemy_capped_three">-0.05261241192316197</Weight>
    <Weight Index="75" Name="defending.enemy_double_two">-0.12480878031828742</Weight>
    <Weight Index="76" Name="defending.enemy_capped_three_and_two">-0.10946101766939371</Weight>
    <Weight Index="77" Name="defending.enemy_double_capped_three">-0.12412186767442669</Weight>
    <Weight Index="78" Name="defending.enemy_three">-0.16633530237221264</Weight>
    <Weight Index="79" Name="defending.enemy_three_and_two">-0.2678341730872117</Weight>
    <Weight Index="80" Name="defending.enemy_three_and_capped_three">-0.25103312578179665</Weight>
    <Weight Index="81" Name="defending.enemy_double_three">-0.6075705956644037</Weight>
    <Weight Index="82" Name="defending.enemy_four">-0.3548836310011293</Weight>
    <Weight Index="83" Name="defending.enemy_four_and_two">-0.3148307684493652</Weight>
    <Weight Index="84" Name="defending.enemy_four_and_capped_three">-0.3037487032409264</Weight>
    <Weight Index="85" Name="defending.enemy_four_and_three">-0.7617275766029312</Weight>
  </Weights>
</EvaluationWeights>
