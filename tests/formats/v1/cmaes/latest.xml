<?xml version='1.0' encoding='UTF-8'?>
<EvaluationWeights Version="1" ML-Type="TD-Leaf-Lambda">
  <Parameters>
    <Name>cmaes</Name>
    <NumWeights>11</NumWeights>
    <Game>wyb</Game>
    <Features>classic</Features>
    <Scale>2980.0</Scale>
  </Parameters>
  <Provenance Method="cmaes" Seed="1" Games="32"/>
  <Weights>
    <Weight Index="0" Name="piece_lead">439.6970675080253</Weight>
    <Weight Index="1" Name="closeness_to_centre">8572.595485564805</Weight>
    <Weight Index="2" Name="exposure">-78.34644870740364</Weight>
    <Weight Index="3" Name="own_boxed_in">-238.89978939314727</Weight>
    <Weight Index="4" Name="enemy_boxed_in">184.88099246432634</Weight>
    <Weight Index="5" Name="centre">5.849943761462631</Weight>
    <Weight Index="6" Name="blocks">-354.7703474398079</Weight>
    <Weight Index="7" Name="at_risk_of_shrink">-193.30941098082826</Weight>
    <Weight Index="8" Name="beside_home_corners">-727.9948345511993</Weight>
    <Weight Index="9" Name="pincers">45.844573454728824</Weight>
    <Weight Index="10" Name="own_pieces">-56.63712693162039</Weight>
  </Weights>
</EvaluationWeights>
